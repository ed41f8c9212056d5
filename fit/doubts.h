// The reasons that "no shape fits" may still be wrong.
#pragma once

#include <string>

#include "fit/inventory.h"

namespace plimsoll {

// Why a demand that fits no shape might run after all; empty if it is proven that it cannot.
std::string FindDoubt(const Inventory& inventory, const Demand& demand);

// A label that software on the node adds after it boots, which an autoscaler therefore cannot plan for.
bool IsBootLabel(std::string_view key);

// A launchable shape that would fit once it had booted and gained such labels; null if the demand names none.
const Shape* FindOnceBooted(const Inventory& inventory, const Demand& demand);

}  // namespace plimsoll
