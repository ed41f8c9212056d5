#pragma once

#include <optional>

#include "webhook/admission.h"

namespace plimsoll {

inline constexpr std::string_view kChangeImpactRule = "change-strands-workloads";

// A warning for an edit to a NodePool, node class, overlay or DaemonSet that would leave workloads with nowhere to
// run. It gives counts only, since the caller may not be allowed to see other tenants' names.
std::optional<Finding> ChangeImpact(const Snapshot& snapshot, Kind kind, Object object);

}  // namespace plimsoll
