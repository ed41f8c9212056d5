#pragma once

#include <cstdint>
#include <string>

#include "cluster/snapshot.h"

namespace plimsoll {

// How full a pool is, by its fullest resource. A NodePool with limits is measured as Karpenter measures it: the
// capacity of its nodes against those limits. Any other pool is measured by requests against what its nodes offer,
// counting those that it could still add up to `maxNodes`.
struct PoolLoad {
  double percent = 0;
  std::string resource;
  int64_t used = 0;
  int64_t limit = 0;
  bool against_limits = false;
};

PoolLoad LoadOf(const Snapshot& snapshot, const std::string& pool);

// The resources by which requests fill a pool: CPU, memory and accelerators.
bool IsLoadResource(std::string_view resource);

// What counts against a NodePool's limits: its status, else its live nodes. Their number is the resource "nodes".
Resources InUse(const Snapshot& snapshot, const NodePool& pool);

// The pool's own thresholds, else those of the first of `tiers` (see NodeState) that has some, else the policy's.
const Thresholds& ThresholdsFor(const Policy& policy, const std::string& pool, uint64_t tiers);

}  // namespace plimsoll
