// What Value and JsonParser share. Private to codec/.
#pragma once

#include <simdjson.h>

#include <array>
#include <bit>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace plimsoll {

struct ParsedText {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  std::string_view json;
  std::string file;  // Empty for a request, whose errors name only the field.
  int first_line = 1;

  mutable std::vector<int> lines;           // By position on simdjson's tape; filled on first use.
  mutable std::deque<std::string> spelled;  // Numbers that were asked for as text.
};

// Each of simdjson's cursors is a document and a position on its tape. Positions rise in reading order.
template <typename Cursor>
uint32_t PositionOf(Cursor cursor) {
  return static_cast<uint32_t>(std::bit_cast<std::array<uint64_t, 2>>(cursor)[1]);
}

template <typename Cursor = simdjson::dom::element>
Cursor CursorAt(const ParsedText* text, uint32_t position) {
  return std::bit_cast<Cursor>(std::array<uint64_t, 2>{std::bit_cast<uint64_t>(&text->parser.doc), position});
}

}  // namespace plimsoll
