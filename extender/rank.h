// The order of preference among candidates, and its two uses: scores from 0 to 10, and a shortlist.
#pragma once

#include <span>

#include "extender/attempt.h"

namespace plimsoll {

// Sets `score` on the candidates that pass, and returns the one that the scheduler is expected to choose, if known.
const Candidate* Score(const Attempt& attempt, std::span<Candidate> candidates);

// Follows Filter. Among very many candidates, sets `dropped` on all but a few. The scheduler's own work on the rest of
// the cycle, which is most of what an extender costs, shrinks with them. The best node for the pod's own preferences
// and for default spreading is always kept.
void Shortlist(const Attempt& attempt, std::span<Candidate> candidates);

}  // namespace plimsoll
