#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzers/planning/selector_index.h"
#include "cluster/snapshot.h"

namespace plimsoll::planning {

// The evictions that each PodDisruptionBudget still allows: what its status says or, with no status, what follows from
// the pods that it selects.
class Budgets {
 public:
  explicit Budgets(const Snapshot& snapshot);

  // Why these pods cannot all be evicted; empty if they can.
  std::string Objection(const std::vector<const Pod*>& pods) const;
  void Spend(const std::vector<const Pod*>& pods);

 private:
  std::vector<const DisruptionBudget*> budgets_;
  SelectorIndex index_;
  std::vector<int64_t> allowed_;
  bool unreadable_;  // Any pod may then be under a budget.
};

}  // namespace plimsoll::planning
