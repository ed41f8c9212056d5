// From a layout back to names.
#pragma once

#include <set>
#include <string>

#include "analyzers/planning/layout.h"
#include "analyzers/planning/plan.h"

namespace plimsoll::planning {

// Fills in a Plan, one pod at a time.
class PlanWriter {
 public:
  PlanWriter(const Layout& layout, Plan& plan) : layout_(layout), plan_(plan), nodes_(layout.hosts().size(), kNone) {}

  void Assign(const Pod& pod, int batch, int host);

 private:
  PlannedNode Describe(int host, const Pod& first_pod);

  const Layout& layout_;
  Plan& plan_;
  std::vector<int> nodes_;  // By host: its place in the plan.
  std::set<std::string> claims_;
};

// Why one more pod of the batch cannot be placed. The result names no pod.
Unplaced WhyUnplaced(const Layout& layout, int batch);

// Why the planner leaves this pod alone wherever it might fit; empty for most pods.
std::string WhyUnplannable(const Pod& pod);

}  // namespace plimsoll::planning
