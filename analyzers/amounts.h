// Amounts as every report gives them: CPU in cores, batch and mid CPU included, and the rest in bytes or devices.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "model/resources.h"

namespace plimsoll {

double InReportUnits(std::string_view resource, int64_t amount);

nlohmann::ordered_json AmountJson(std::string_view resource, int64_t amount);  // An integer where it is whole.
nlohmann::ordered_json AmountsJson(const Resources& amounts);                  // Always with cpu and memory.

}  // namespace plimsoll
