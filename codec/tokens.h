// A walk over JSON text for what the parser does not report: positions, and size before parsing. Private to codec/.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace plimsoll {

// Text that is pasted from a web page or a chat often has these for spaces.
inline constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

// Calls visit(token, newlines before it) for each bracket, string, number and literal. The text need not be valid.
template <typename Visit>
void ForEachToken(std::string_view json, Visit visit) {
  int newlines = 0;
  for (size_t at = 0; at < json.size();) {
    const size_t start = at++;
    switch (json[start]) {
      case '\n':
        ++newlines;
        continue;
      case ' ':
      case '\t':
      case '\r':
      case ',':
      case ':':
        continue;
      case '{':
      case '}':
      case '[':
      case ']':
        break;
      case '"':
        while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2 : 1;
        ++at;
        break;
      default:
        at = std::min(json.find_first_of(" \t\r\n,:[]{}\"", at), json.size());
    }
    visit(json.substr(start, at - start), newlines);
  }
}

// +1 for an opening bracket, -1 for a closing one.
inline int DepthChange(std::string_view token) {
  if (token[0] == '{' || token[0] == '[') return 1;
  return token[0] == '}' || token[0] == ']' ? -1 : 0;
}

}  // namespace plimsoll
