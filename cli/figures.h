// Prices and amounts as `plan` and `catalog` print them.
#pragma once

#include <string>

#include "analyzers/amounts.h"
#include "cli/output.h"

namespace plimsoll {

std::string PriceText(double price);  // "0.1920", or "-" for an unknown price.
Json CostJson(double cost);           // Without the noise that sums of prices gather.
Json PriceJson(double price);         // The same, but null for an unknown price.
Json TextOrNull(std::string_view text);

}  // namespace plimsoll
