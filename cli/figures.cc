#include "cli/figures.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace plimsoll {

std::string PriceText(double price) { return price > 0 ? fmt::format("{:.4f}", price) : "-"; }

Json CostJson(double cost) { return std::round(cost * 1e8) / 1e8; }

Json PriceJson(double price) { return price > 0 ? CostJson(price) : Json(); }

Json TextOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

}  // namespace plimsoll
