// What can be launched.
#pragma once

#include <cstdint>
#include <vector>

#include "analyzers/planning/problem.h"

namespace plimsoll::planning {

// Sets the problem's pools, sites and offers, and extends its profiles to them.
void AddSites(Problem& problem);

// What one more node of this shape counts against each of the pool's limits.
std::vector<int64_t> ChargeOf(const Problem& problem, const LaunchPool& pool, const Shape& shape);

// The policy's tiers that a node of this shape would be in, as in NodeState::tiers. Only those in `among` are tried.
uint64_t TiersOf(const Problem& problem, const Shape& shape, uint64_t among);

// Whether launches of this accelerator type and count failed lately.
bool IsBlocked(const Problem& problem, const Shape& shape);

}  // namespace plimsoll::planning
