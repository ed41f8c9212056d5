// The capacity report as JSON. CPU is in cores and memory in bytes; docs/capacity.md lists the keys.
#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>

#include "analyzers/amounts.h"
#include "analyzers/capacity.h"

namespace plimsoll {

// Everything but `nodes`, which is most of a large report and is best written one at a time.
nlohmann::ordered_json SummaryJson(const CapacityReport& report);

// Without `details` it leaves out the labels, the capacity and the terms behind the reclaimable amounts.
nlohmann::ordered_json NodeJson(const NodeRow& row, bool details);

struct NamedTerm {
  std::string_view name;
  int64_t ReclaimTerms::*field;
};

inline constexpr auto kReclaimTerms = std::to_array<NamedTerm>({{"capacity", &ReclaimTerms::capacity},
                                                                {"margin", &ReclaimTerms::margin},
                                                                {"reserved", &ReclaimTerms::reserved},
                                                                {"systemUsage", &ReclaimTerms::system_usage},
                                                                {"hostApplications", &ReclaimTerms::host_applications},
                                                                {"system", &ReclaimTerms::system},
                                                                {"hpUsage", &ReclaimTerms::high_usage},
                                                                {"hpRequests", &ReclaimTerms::high_requests},
                                                                {"hpMaxUsageRequest", &ReclaimTerms::high_peak},
                                                                {"batch", &ReclaimTerms::batch},
                                                                {"prodRequests", &ReclaimTerms::prod_requests},
                                                                {"unallocated", &ReclaimTerms::unallocated},
                                                                {"prodReclaimable", &ReclaimTerms::prod_reclaimable},
                                                                {"unused", &ReclaimTerms::unused},
                                                                {"mid", &ReclaimTerms::mid}});

}  // namespace plimsoll
