#pragma once

#include <string>
#include <string_view>

namespace plimsoll {

// One YAML document in block style, with fields in their order. A string that any YAML reader could take for something
// else ("on", "1e3", "2030-01-31") is quoted.
std::string JsonToYaml(std::string_view json);

}  // namespace plimsoll
