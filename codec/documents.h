#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "codec/value.h"

namespace plimsoll {

// Calls `visit` for each document that is not empty in a YAML or JSON file, as users save them: with a byte order
// mark, in UTF-16, with CRLF, or as JSON objects one after another. A key given twice with different values is an
// error. Each value lasts for its call. Throws InputError, naming `file` and the line.
void ForEachDocument(std::string_view text, const std::string& file, const std::function<void(Value)>& visit);

}  // namespace plimsoll
