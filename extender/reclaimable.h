#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "cluster/snapshot.h"

namespace plimsoll {

ReclaimedAmounts ReclaimedIn(const Resources& resources);

// What each node can still lend. An answer takes a pass over the node's pods, so it is kept for the rest of that
// second, or until anything that it came from changes. Thread-safe.
class Reclaimable {
 public:
  // The node's offer by its metrics at `now`, less what its pods request. `snapshot` must have been published.
  ReclaimedAmounts Unrequested(const Snapshot& snapshot, const NodeState& state, UnixSeconds now);

 private:
  struct Answer {
    std::array<uint64_t, 4> versions{};
    ReclaimedAmounts amounts{};
  };

  std::mutex mutex_;
  UnixSeconds second_ = 0;
  std::shared_ptr<const Policy> policy_;
  std::unordered_map<uint64_t, Answer> answers_;
};

}  // namespace plimsoll
