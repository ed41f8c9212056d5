#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/policy.h"

namespace plimsoll {

// Strict: an unknown key, rule id or value throws an InputError that names `file`, the line and the field.
Policy ParsePolicy(std::string_view text, const std::string& file, const std::vector<std::string>& rule_ids);

}  // namespace plimsoll
