// What a Karpenter NodePool can launch.
#pragma once

#include <memory>
#include <span>

#include "catalog/overhead.h"
#include "cluster/snapshot.h"

namespace plimsoll {

std::shared_ptr<const ShapeGroup> BuildNodePool(const Snapshot& snapshot, const NodePool& node_pool,
                                                std::span<const Daemon> daemons);

// Every term of the estimate behind a shape that `pool` launches.
NodeEstimate EstimateFor(const Snapshot& snapshot, const NodePool& pool, const InstanceType& type);

}  // namespace plimsoll
