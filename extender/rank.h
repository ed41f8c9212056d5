// The order of preference among candidates, and the scores from 0 to 10 that express it.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "extender/attempt.h"

namespace plimsoll {

// Lower is better, field by field.
struct Merit {
  int64_t unmet_preference = 0;
  bool squats = false;  // A pod with no devices, on a node that has some.
  Pressure pressure = Pressure::kNone;
  int64_t cost = 0;  // In thousandths of a device.
  int64_t tightness = 0;

  auto operator<=>(const Merit&) const = default;
};

struct Ranked {
  Merit merit;
  double efficiency = 0;  // This and the next only break ties.
  std::pair<int64_t, uint64_t> last_resort;
  Candidate* candidate = nullptr;

  bool operator<(const Ranked& other) const {
    return std::tie(merit, efficiency, last_resort) < std::tie(other.merit, other.efficiency, other.last_resort);
  }
};

// The candidates that pass and are cached, unsorted: most callers want only the least. Their `pressure` must be marked.
std::vector<Ranked> Rank(const Attempt& attempt, std::span<Candidate> candidates);

// Sets `score` on the candidates that pass, and returns the one that the scheduler is expected to choose, if known.
const Candidate* Score(const Attempt& attempt, std::span<Candidate> candidates);

}  // namespace plimsoll
