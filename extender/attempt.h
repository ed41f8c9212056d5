// One pod's scheduling attempt: what the filter, the scores and the simulator all work on.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "cluster/snapshot.h"
#include "extender/reclaimable.h"
#include "fit/demand.h"

namespace plimsoll {

// A pod that the scheduler has probably placed, which the watch has not shown yet (extender/assumed.h).
struct Assumption {
  const NodeState* node = nullptr;
  Resources requests;
  uint64_t controller = 0;  // See ControllerKey.
};

// Where a node stands against its thresholds (extender/pressure.h).
enum class Pressure : uint8_t { kNone, kWarning, kCritical };

struct Candidate {
  std::string_view name;
  const NodeState* state = nullptr;  // Null for a node that is not cached yet. It passes, and scores zero.
  std::string_view refusal;          // A constant string, so that the scheduler can count equal ones.
  bool dropped = false;              // Left off the shortlist; not a refusal.
  Pressure pressure = Pressure::kNone;
  int score = 0;

  bool Passes() const { return refusal.empty() && !dropped; }
};

struct Attempt {
  Attempt(const Snapshot& cluster, const Pod& subject, UnixSeconds time, Reclaimable& reclaimable,
          std::vector<Assumption> recent = {});

  std::vector<Candidate> Lookup(std::span<const std::string_view> nodes) const;

  // The batch and mid resources that the node has left, by its metrics now, with assumed pods counted.
  ReclaimedAmounts ReclaimedLeft(const NodeState& state) const;
  bool WantsReclaimed() const { return reclaimed != ReclaimedAmounts{}; }

  const Snapshot& snapshot;
  const Policy& policy;
  const Pod& pod;
  UnixSeconds now;
  std::vector<Assumption> assumed;
  Resources requests;           // As the scheduler counts them: no sidecar allowance.
  ReclaimedAmounts reclaimed;   // The batch and mid part of those.
  AcceleratorType accelerator;  // Empty takes any.
  bool wants_devices = false;
  uint64_t forbidden_tiers = 0;  // Bits, as in NodeState::tiers.
  uint64_t required_tier = 0;

 private:
  Reclaimable& reclaimable_;
};

}  // namespace plimsoll
