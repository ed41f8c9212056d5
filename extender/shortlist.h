#pragma once

#include <span>

#include "extender/attempt.h"

namespace plimsoll {

// Follows Filter. Among very many candidates, sets `dropped` on all but a few. The scheduler's own work on the rest of
// the cycle, which is most of what an extender costs, shrinks with them, and with one left it scores nothing. The best
// node for the pod's own preferences and for default spreading is always kept.
void Shortlist(const Attempt& attempt, std::span<Candidate> candidates);

}  // namespace plimsoll
