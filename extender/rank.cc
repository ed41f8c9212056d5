#include "extender/rank.h"

#include <algorithm>
#include <cmath>

#include "extender/cost.h"
#include "extender/pressure.h"

namespace plimsoll {
namespace {

// At weight 10 a point is worth as much as one of the scheduler's own plugins. A better node leads by three, more than
// they can make up; a mere tie-break leads by one, less than spreading can.
constexpr int kBest = 10;
constexpr int kTied = 9;
constexpr int kNextBest = 7;

// The pod's preferred node affinity, and taints that ask to be avoided.
class SoftPreferences {
 public:
  explicit SoftPreferences(const Placement& placement) : tolerations_(placement.tolerations) {
    for (const Preference& each : placement.preferences) {
      if (!each.term.empty()) terms_.emplace_back(Selector(each.term), each.weight);
    }
  }

  int64_t Unmet(const Node& node) const {
    int64_t unmet = 0;
    for (const auto& [term, weight] : terms_) {
      const auto met = [&](const Selector::Constraint& each) {
        return each.values.Allows(each.key == label::kNodeName ? std::string_view(node.name)
                                                               : node.labels.Find(each.key));
      };
      unmet += std::ranges::all_of(term.constraints(), met) ? 0 : weight;
    }
    // The scheduler weighs such a taint above any affinity.
    for (const Taint& taint : node.taints) unmet += !taint.Repels() && !Tolerates(tolerations_, taint) ? 1'000'000 : 0;
    return unmet;
  }

 private:
  const std::vector<Toleration>& tolerations_;
  std::vector<std::pair<Selector, int32_t>> terms_;
};

// Accelerator nodes go in a fixed order, smallest first, so that a burst fills one node before it opens the next.
// Others go emptiest first, as the scheduler would have it, and in a different order for each pod.
std::pair<int64_t, uint64_t> LastResort(const Attempt& attempt, const Candidate& candidate, const Room& room) {
  const Node& node = *candidate.state->node;
  if (node.accelerator.Present()) {
    return {node.capacity.cpu / 1000 + (node.capacity.memory >> 30), std::hash<std::string_view>()(candidate.name)};
  }
  const auto tenths = [](int64_t free, int64_t total) {
    return total > 0 ? free / std::max<int64_t>(total / 10, 1) : 0;
  };
  return {-tenths(room.cpu, node.allocatable.cpu) - tenths(room.memory, node.allocatable.memory),
          KeyOf(attempt.pod.name, candidate.name)};
}

// For a batch or mid pod: the share of the node's remaining reclaimable capacity that it would take, in thousandths.
// The more slack there is, the longer the pod lasts when load returns.
int64_t Tightness(const Attempt& attempt, const NodeState& state) {
  if (!attempt.WantsReclaimed()) return 0;
  const ReclaimedAmounts left = attempt.ReclaimedLeft(state);
  double share = 0;
  for (size_t i = 0; i < left.size(); ++i) {
    const int64_t need = attempt.reclaimed[i];
    if (need > 0) share = std::max(share, static_cast<double>(need) / static_cast<double>(std::max(left[i], need)));
  }
  return std::llround(share * 1000);
}

}  // namespace

std::vector<Ranked> Rank(const Attempt& attempt, std::span<Candidate> candidates) {
  std::vector<Ranked> ranked;
  std::vector<Room> rooms;
  ranked.reserve(candidates.size());
  rooms.reserve(candidates.size());
  for (Candidate& each : candidates) {
    if (!each.Passes() || each.state == nullptr) continue;
    ranked.push_back({.candidate = &each});
    rooms.push_back(Room::Of(attempt, *each.state));
  }
  const SoftPreferences preferences(*attempt.pod.placement);
  const CostModel costs(attempt, rooms);
  for (size_t i = 0; i < ranked.size(); ++i) {
    const NodeState& state = *ranked[i].candidate->state;
    const Node& node = *state.node;
    ranked[i].merit = {preferences.Unmet(node), !attempt.wants_devices && node.accelerator.Present(),
                       ranked[i].candidate->pressure, std::llround(costs.Of(i) * 1000), Tightness(attempt, state)};
    ranked[i].efficiency = state.price > 0 ? CostEfficiency(state.price, node.capacity) : HUGE_VAL;
    ranked[i].last_resort = LastResort(attempt, *ranked[i].candidate, rooms[i]);
  }
  return ranked;
}

const Candidate* Score(const Attempt& attempt, std::span<Candidate> candidates) {
  MarkPressure(attempt, candidates);
  std::vector<Ranked> ranked = Rank(attempt, candidates);
  if (ranked.empty()) return nullptr;
  std::sort(ranked.begin(), ranked.end());
  const Ranked& best = ranked.front();
  // One clear winner makes the outcome known, which the next pod of a burst depends on.
  const bool one_winner = best.candidate->state->node->accelerator.Present();
  // Plimsoll does not model preferences about other pods, so it keeps to one point and lets those prevail.
  const bool defers = attempt.pod.placement->has_soft_peer_rules;
  int score = kBest;
  for (size_t i = 0; i < ranked.size() && score > 0; ++i) {
    if (ranked[i].merit != best.merit) {
      if (ranked[i].merit != ranked[i - 1].merit) score = std::min(score - 1, kNextBest);
    } else if (i > 0 && (one_winner || ranked[i].efficiency != best.efficiency)) {
      score = kTied;
    }
    ranked[i].candidate->score = defers ? static_cast<int>(score >= kTied) : score;
  }
  const bool clear = !defers && (ranked.size() == 1 || ranked[1].candidate->score < kBest);
  return clear ? best.candidate : nullptr;
}

}  // namespace plimsoll
