// The policies that Plimsoll is compared with, and the part of kube-scheduler that it runs beside.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "extender/cost.h"

namespace plimsoll {

// How many feasible nodes kube-scheduler looks for before it starts to score.
size_t NodesToSample(size_t nodes);

// NodeResourcesFit plus NodeResourcesBalancedAllocation, from 0 to 200. The other default plugins score these pods
// the same on every node. MostAllocated weighs devices ten times as much as CPU or memory.
int64_t LeastAllocatedScore(const Node& node, const Room& after);
int64_t MostAllocatedScore(const Node& node, const Room& after, bool takes_devices);

// Fragmentation Gradient Descent's measure for whole devices: those that are free, times the share of `mix` that
// cannot run in this room.
double Fragmentation(const JobMix& mix, const Room& room);

}  // namespace plimsoll
