// Checked values for the policy's parsers. Private to policy/.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "codec/value.h"
#include "model/labels.h"

namespace plimsoll {

// Each leaves `into` at its default when the value is absent.
void ReadNumber(Value value, double least, double most, double& into);
void ReadPercent(Value value, double& into);
void ReadCount(Value value, int64_t& into);

// The position of the value among `choices`.
size_t ReadChoice(Value value, std::initializer_list<std::string_view> choices);

// The items of a list, or one value alone.
std::vector<Value> OneOrMany(Value value);

// One name or a list of them. "a, b" is refused, since it would match nothing.
std::vector<std::string> ReadNames(Value value);

// These are written into pods, and the API server would refuse every pod that got a malformed one.
void CheckLabelKey(std::string_view key, Value where);
void CheckLabelValue(Value value);
Labels ReadLabels(Value map);

// Refuses an amount of memory so small that its unit must have been left out.
void CheckMemoryUnit(Value amount);

}  // namespace plimsoll
