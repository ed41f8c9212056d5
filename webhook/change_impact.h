// What admission says about an edit that takes shapes away.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzers/impact.h"
#include "webhook/admission.h"

namespace plimsoll {

inline constexpr std::string_view kChangeImpactRule = "change-strands-workloads";

// A warning for an edit to a NodePool, node class, overlay or DaemonSet that would leave workloads with nowhere to
// run. It gives counts only, since the caller may not be allowed to see other tenants' names.
std::optional<Finding> ChangeImpact(const Snapshot& snapshot, Kind kind, Object object);

// The same warning with names, for someone who can read the cluster.
Finding NameStranded(const std::vector<Stranded>& stranded);

// What admission would tell the workload's author once the cluster has changed.
std::string WhyStranded(const Snapshot& changed, const Stranded& stranded, UnixSeconds now);

}  // namespace plimsoll
