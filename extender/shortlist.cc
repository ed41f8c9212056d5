#include "extender/shortlist.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <limits>
#include <map>

#include "extender/rank.h"

namespace plimsoll {
namespace {

constexpr size_t kKeptPerZone = 2;

std::string_view ZoneOf(const NodeState& state) { return state.node->labels.Get(label::kZone); }

// The scheduler spreads replicas, and the pods of a Service.
bool IsSpreadByDefault(const Snapshot& snapshot, const Pod& pod) {
  if (pod.labels.empty()) return false;
  if (pod.IsReplica() || snapshot.SourceOf(Kind::kService) != Source::kCurrent) return true;
  bool selected = false;
  snapshot.services.ForEach([&](const ServiceSelector& each) {
    selected |= each.ns == pod.ns && !each.selector.empty() && pod.labels.Contains(each.selector);
  });
  return selected;
}

// Where the other replicas of the pod's controller are, or have just been steered.
class Siblings {
 public:
  explicit Siblings(const Attempt& attempt) {
    const uint64_t controller = ControllerKey(attempt.pod);
    if (controller == 0) return;
    const auto add = [&](const NodeState* state, int pods) {
      if (state == nullptr) return;
      by_node_[state] += pods;
      by_zone_[ZoneOf(*state)] += pods;
    };
    if (const PodsByNode* bound = attempt.snapshot.replicas.Find(controller)) {
      for (const auto& [node, pods] : *bound) add(attempt.snapshot.nodes.Find(node), pods);
    }
    for (const Assumption& each : attempt.assumed) {
      if (each.controller == controller) add(each.node, 1);
    }
  }

  int On(const NodeState& state) const { return CountAt(by_node_, &state); }
  int InZoneOf(const NodeState& state) const { return by_zone_.empty() ? 0 : CountAt(by_zone_, ZoneOf(state)); }

 private:
  template <typename Key>
  static int CountAt(const absl::flat_hash_map<Key, int>& counts, Key key) {
    const auto found = counts.find(key);
    return found == counts.end() ? 0 : found->second;
  }

  absl::flat_hash_map<const NodeState*, int> by_node_;
  absl::flat_hash_map<std::string_view, int> by_zone_;
};

// One of Plimsoll's best nodes that spreading would put first too, by node and by zone; null if the two disagree.
Candidate* BestOnBothCounts(const std::vector<Ranked>& ranked, const Merit& best, const Siblings& siblings) {
  std::vector<std::pair<int, int>> crowding;
  crowding.reserve(ranked.size());
  std::pair least(std::numeric_limits<int>::max(), std::numeric_limits<int>::max());
  for (const Ranked& each : ranked) {
    const NodeState& state = *each.candidate->state;
    const auto [on_node, in_zone] = crowding.emplace_back(siblings.On(state), siblings.InZoneOf(state));
    least = {std::min(least.first, on_node), std::min(least.second, in_zone)};
  }
  const Ranked* chosen = nullptr;
  for (size_t i = 0; i < ranked.size(); ++i) {
    if (crowding[i] == least && ranked[i].merit == best && (chosen == nullptr || ranked[i] < *chosen)) {
      chosen = &ranked[i];
    }
  }
  return chosen == nullptr ? nullptr : chosen->candidate;
}

// Pods that share any label with it, and so might be in the same Service.
int Neighbours(const Pod& pod, const std::vector<Labels::Entry>& labels, const NodeState& state) {
  return static_cast<int>(std::ranges::count_if(state.pods, [&](const auto& other) {
    const auto shared = [&](const Labels::Entry& each) { return other->labels.Find(each.first) == each.second; };
    return other->ns == pod.ns && std::ranges::any_of(labels, shared);
  }));
}

// In each zone, the best-ranked nodes among those with the fewest siblings, then the fewest neighbours.
void KeepSomeInEachZone(const Pod& pod, std::vector<Ranked> ranked, const Siblings& siblings) {
  using Kept = std::pair<std::pair<int, int>, Candidate*>;
  std::map<std::string_view, std::vector<Kept>> zones;
  const std::vector<Labels::Entry> labels = pod.labels.Entries();
  std::sort(ranked.begin(), ranked.end());
  for (const Ranked& next : ranked) {
    Candidate* each = next.candidate;
    std::vector<Kept>& kept = zones[ZoneOf(*each->state)];
    if (kept.size() == kKeptPerZone && kept.back().first == std::pair(0, 0)) continue;
    const Kept entry{{siblings.On(*each->state), Neighbours(pod, labels, *each->state)}, each};
    kept.insert(std::ranges::upper_bound(kept, entry.first, {}, &Kept::first), entry);
    if (kept.size() > kKeptPerZone) kept.pop_back();
  }
  for (const auto& zone : zones) {
    for (const Kept& each : zone.second) each.second->dropped = false;
  }
}

}  // namespace

void Shortlist(const Attempt& attempt, std::span<Candidate> candidates) {
  const Pod& pod = attempt.pod;
  const int64_t above = attempt.policy.scheduling.shortlist_above;
  if (above == 0 || pod.placement->has_soft_peer_rules) return;
  if (std::ranges::count_if(candidates, &Candidate::Passes) <= above) return;
  std::vector<Ranked> ranked = Rank(attempt, candidates);
  if (ranked.empty()) return;

  for (const Ranked& each : ranked) each.candidate->dropped = true;
  const Ranked best = *std::min_element(ranked.begin(), ranked.end());
  Candidate* kept = best.candidate;
  if (IsSpreadByDefault(attempt.snapshot, pod)) {
    const Siblings siblings(attempt);
    const bool counted =
        pod.IsReplica() && attempt.snapshot.watched && attempt.snapshot.SourceOf(Kind::kPod) == Source::kCurrent;
    if (Candidate* agreed = counted ? BestOnBothCounts(ranked, best.merit, siblings) : nullptr) {
      kept = agreed;
    } else {
      KeepSomeInEachZone(pod, std::move(ranked), siblings);
    }
  }
  kept->dropped = false;
}

}  // namespace plimsoll
