// What a node and its pods use, from whichever source measures it. Private to analyzers/overcommit.cc.
#pragma once

#include <cstdint>
#include <vector>

#include "analyzers/overcommit.h"

namespace plimsoll {

struct CpuAndMemory {
  int64_t cpu = 0;
  int64_t memory = 0;
};

// A high-priority pod, or the metric of one that is gone.
struct HighPriorityLoad {
  CpuAndMemory requests;
  CpuAndMemory usage;  // What the formulas count, which may be the request.
  uint8_t numa_zones = 0;
  bool prod = false;
};

// Only the first three fields are set unless the metric is valid.
struct MeasuredNode {
  NodeReclaim::Metric metric = NodeReclaim::Metric::kMissing;
  NodeReclaim::Origin origin = NodeReclaim::Origin::kNone;
  UnixSeconds at = 0;
  CpuAndMemory used;
  CpuAndMemory system;
  CpuAndMemory host_applications;
  CpuAndMemory prod_reclaimable;
  std::vector<HighPriorityLoad> loads;
};

MeasuredNode Measure(const Snapshot& snapshot, const NodeState& state, UnixSeconds now);

}  // namespace plimsoll
