// How much of a node is taken or left, for pricing.
#pragma once

#include <cstdint>

#include "cluster/snapshot.h"

namespace plimsoll {

// The node's healthy accelerators that no pod has requested, whole or in part.
int64_t IdleDevices(const NodeState& state);

// The largest share that `requests` take of the CPU, memory or accelerators `offered`; at most one.
double DominantShare(const Resources& requests, const Resources& offered);

}  // namespace plimsoll
