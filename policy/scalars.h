// Checked values for the policy's parsers. Private to policy/.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "codec/value.h"

namespace plimsoll {

// Each leaves `into` at its default when the value is absent.
void ReadNumber(Value value, double least, double most, double& into);
void ReadPercent(Value value, double& into);
void ReadCount(Value value, int64_t& into);

// The position of the value among `choices`.
size_t ReadChoice(Value value, std::initializer_list<std::string_view> choices);

// A list of names, or one name alone.
std::vector<std::string> ReadNames(Value value);

}  // namespace plimsoll
