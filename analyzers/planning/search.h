#pragma once

#include "analyzers/planning/layout.h"

namespace plimsoll::planning {

// Leaves an empty layout holding the best plan that it finds for the waiting pods. Best means the most pods placed, by
// priority; then the most on their heaviest pool; then the lowest cost. The fewer the pods, the more it tries: several
// greedy packings for hundreds, and branch and bound for a handful. Effort is counted in steps, never in time.
void Search(Layout& layout);

}  // namespace plimsoll::planning
