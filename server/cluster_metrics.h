#pragma once

#include <vector>

#include "cluster/snapshot.h"
#include "server/metrics.h"

namespace plimsoll {

// The state of the cache, and each pool's size and load.
void CollectCluster(const Snapshot& snapshot, UnixSeconds now, std::vector<Sample>& samples);

}  // namespace plimsoll
