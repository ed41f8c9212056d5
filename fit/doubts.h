// The reasons that "no shape fits" may still be wrong.
#pragma once

#include <string>

#include "fit/inventory.h"

namespace plimsoll {

// Why a demand that fits no shape might run after all; empty if it is proven that it cannot.
std::string FindDoubt(const Inventory& inventory, const Demand& demand);

}  // namespace plimsoll
