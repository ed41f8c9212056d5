// YAML becomes JSON, so that one decoder serves both. Private to codec/.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace plimsoll {

// Calls visit(json, first line) for each document. The JSON keeps every value on its original line. Anchors and merge
// keys are expanded; scalars other than null become strings, so "1.10" and "007" survive. Throws InputError.
void ConvertYaml(std::string_view yaml, const std::string& file,
                 const std::function<void(std::string_view json, int first_line)>& visit);

}  // namespace plimsoll
