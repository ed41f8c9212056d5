// Room to grow, counted in whole nodes: a limit of 10 GPUs with 8 in use launches no 4-GPU node.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cluster/demand.h"

namespace plimsoll {

// What is left of each limit of a launchable pool, by resource or "nodes"; below zero once the pool is over it.
Limits LimitsLeft(const Snapshot& snapshot, const Pool& pool);

// What one more node of a launchable shape counts against one of those limits.
int64_t ChargeAgainst(const Snapshot& snapshot, const Shape& shape, std::string_view limit);

// How many more nodes of a launchable shape its pool's limits allow; empty if nothing limits them.
std::optional<int64_t> NodesStillLaunchable(const Snapshot& snapshot, const Shape& shape);

// What a demand whose verdict is `later` is waiting for.
struct Wait {
  const Shape* launch = nullptr;  // The cheapest shape that fits and can be launched; null if there is none.
  std::string reason;             // A clause with no capital.
};
Wait WaitOf(const Snapshot& snapshot, const Demand& demand, UnixSeconds now);

}  // namespace plimsoll
