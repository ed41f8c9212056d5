// The order of preference among candidates, and the scores from 0 to 10 that express it.
#pragma once

#include <span>
#include <vector>

#include "extender/attempt.h"

namespace plimsoll {

struct Ranking {
  std::vector<Candidate*> order;  // Those that pass and are cached, best first.
  size_t best = 0;                // How many of the first differ only by tie-breaks.
};

// The candidates' `pressure` must have been marked.
Ranking Rank(const Attempt& attempt, std::span<Candidate> candidates);

// Sets `score` on the candidates that pass, and returns the one that the scheduler is expected to choose, if known.
const Candidate* Score(const Attempt& attempt, std::span<Candidate> candidates);

}  // namespace plimsoll
