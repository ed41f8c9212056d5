#pragma once

#include <memory>
#include <span>

#include "cluster/snapshot.h"

namespace plimsoll {

// The one shape of a pool that the policy declares. What the declaration leaves out never causes a denial.
std::shared_ptr<const ShapeGroup> BuildDeclaredPool(const Snapshot& snapshot, const PoolPolicy& declared,
                                                    std::span<const Daemon> daemons);

}  // namespace plimsoll
