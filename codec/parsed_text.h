// What Value and JsonParser share. Private to codec/.
#pragma once

#include <simdjson.h>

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

}  // namespace plimsoll
