// Room to grow, counted in whole nodes: a limit of 10 GPUs with 8 in use launches no 4-GPU node.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cluster/demand.h"

namespace plimsoll {

// How many more nodes of a launchable shape its pool's limits allow; empty if nothing limits them.
std::optional<int64_t> NodesStillLaunchable(const Snapshot& snapshot, const Shape& shape);

// What a demand whose verdict is `later` is waiting for.
struct Wait {
  const Shape* launch = nullptr;  // The cheapest shape that fits and can be launched; null if there is none.
  std::string reason;             // A clause with no capital.
};
Wait WaitOf(const Snapshot& snapshot, const Demand& demand, UnixSeconds now);

}  // namespace plimsoll
