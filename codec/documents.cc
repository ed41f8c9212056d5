#include "codec/documents.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "codec/json.h"
#include "codec/tokens.h"
#include "codec/yaml.h"
#include "model/error.h"

namespace plimsoll {
namespace {

constexpr const char* kByteOrderMark = "\xEF\xBB\xBF";

using Field = std::pair<std::string_view, Value>;

// `fields` is a stack shared by all levels, so that a large dump costs no allocation per map.
void RejectConflictingKeys(Value value, std::vector<Field>& fields) {
  if (value.IsList()) {
    for (const Value item : value.Items()) RejectConflictingKeys(item, fields);
  }
  if (!value.IsMap()) return;
  const size_t base = fields.size();
  for (const Field& field : value.Fields()) {
    RejectConflictingKeys(field.second, fields);
    fields.push_back(field);
  }
  std::sort(fields.begin() + static_cast<ptrdiff_t>(base), fields.end(), [](const Field& a, const Field& b) {
    return a.first.size() != b.first.size() ? a.first.size() < b.first.size() : a.first < b.first;
  });
  for (size_t i = base + 1; i < fields.size(); ++i) {
    Value earlier = fields[i - 1].second;
    Value later = fields[i].second;
    if (fields[i - 1].first != fields[i].first || earlier.Json() == later.Json()) continue;
    if (earlier.Line() > later.Line()) std::swap(earlier, later);
    later.Fail(fmt::format("this key is also set on line {}, to something else; keep one, or put --- between objects",
                           earlier.Line()));
  }
  fields.resize(base);
}

Value TryJson(JsonParser& parser, std::string_view text, const std::string& file, int first_line) {
  try {
    return parser.Parse(text, file, first_line);
  } catch (const InputError&) {
    return {};  // YAML's flow style also opens with a brace, and its parser reports a line.
  }
}

// The top-level values of `text` with their first lines, if it is nothing but valid JSON values; else none.
std::vector<std::pair<std::string_view, int>> SplitJsonStream(JsonParser& parser, std::string_view text) {
  std::vector<std::pair<std::string_view, int>> pieces;
  int depth = 0;
  ForEachToken(text, [&](std::string_view token, int newlines) {
    if (depth == 0) pieces.emplace_back(token, newlines + 1);
    depth += DepthChange(token);
    pieces.back().first = std::string_view(pieces.back().first.begin(), token.end());
  });
  const auto valid = [&](const auto& piece) { return static_cast<bool>(TryJson(parser, piece.first, "", 1)); };
  if (!std::ranges::all_of(pieces, valid)) pieces.clear();
  return pieces;
}

}  // namespace

void ForEachDocument(std::string_view text, const std::string& file, const std::function<void(Value)>& visit) {
  // Files joined with cat carry a mark in the middle too.
  std::string unmarked;
  const bool utf16 = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  if (!utf16 && text.find(kByteOrderMark) != std::string_view::npos) {
    text = unmarked = absl::StrReplaceAll({text.data(), text.size()}, {{kByteOrderMark, ""}});
  }

  JsonParser parser;
  std::vector<Field> fields;
  const auto deliver = [&](Value document) {
    RejectConflictingKeys(document, fields);
    if (document) visit(document);
  };
  const auto parse = [&](std::string_view json, int first_line) { deliver(parser.Parse(json, file, first_line)); };

  const size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return;
  if (text[start] == '{' || text[start] == '[') {
    if (const Value whole = TryJson(parser, text, file, 1)) return deliver(whole);
    const auto pieces = SplitJsonStream(parser, text);
    for (const auto& [json, first_line] : pieces) parse(json, first_line);
    if (!pieces.empty()) return;
  }
  ConvertYaml(text, file, parse);
}

}  // namespace plimsoll
