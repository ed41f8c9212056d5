#pragma once

#include <vector>

#include "cluster/snapshot.h"
#include "server/metrics.h"

namespace plimsoll {

inline constexpr size_t kMostPoolsInMetrics = 200;

// Runs every analyzer, so never call it while answering a request. No label names a pod, node or namespace, and only
// the first kMostPoolsInMetrics pools by name get series of their own. docs/analyze.md lists the series.
std::vector<Sample> AnalysisSamples(const Snapshot& snapshot, UnixSeconds now);

}  // namespace plimsoll
