// Labels that software on a node adds after it boots. No launchable shape has them, and no autoscaler plans for them.
#pragma once

#include <functional>
#include <string_view>

#include "fit/inventory.h"

namespace plimsoll {

bool IsBootLabel(std::string_view key);
Selector WithoutBootLabels(const Selector& term);

// Whether `test` holds for any form that the demand takes once such labels count as met. Each form has one term, and a
// GPU product that the term selects has become its accelerator type. A demand that selects no such label has no form.
bool AnyOnceBooted(const Inventory& inventory, const Demand& demand, const std::function<bool(const Demand&)>& test);

// A launchable shape that one of those forms fits; null if there is none.
const Shape* FindOnceBooted(const Inventory& inventory, const Demand& demand);

}  // namespace plimsoll
