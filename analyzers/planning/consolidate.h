// Which nodes could go, or be replaced by cheaper ones. Advice only. docs/plan.md states the rules.
#pragma once

#include <string>
#include <vector>

#include "analyzers/planning/plan.h"

namespace plimsoll {

struct Consolidation {
  struct Removal {
    const NodeState* node = nullptr;
    bool replaced = false;  // Some of its pods need a new node; otherwise it is only drained.
    double saving = 0;      // Per hour, after what it adds to new nodes. Zero if the node's price is unknown.
    std::vector<Assignment> moves;
  };
  struct Kept {
    const NodeState* node = nullptr;
    std::string reason;
  };

  // They hold together: all of them at once stay within every PodDisruptionBudget, and no pod moves twice.
  std::vector<Removal> removals;
  std::vector<Kept> kept;  // By name.
  Plan destinations;

  double HourlySaving() const;
};

// Pending pods have first call on the room that exists.
Consolidation Consolidate(const Snapshot& snapshot, UnixSeconds now);

}  // namespace plimsoll
