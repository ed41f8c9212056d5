#include "analyzers/planning/problem.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <tuple>

#include "analyzers/planning/sites.h"
#include "cluster/demand.h"
#include "fit/requests.h"
#include "model/text.h"

namespace plimsoll::planning {
namespace {

// A pod's volumes are not modelled, so a running pod that has some stays in its zone.
std::string ZoneOfVolumes(const Snapshot& snapshot, const Pod& pod) {
  return pod.spec->has_volume_claims ? std::string(snapshot.nodes.Find(pod.node)->node->labels.Get(label::kZone)) : "";
}

Demand DemandToMove(const Snapshot& snapshot, Pod pod, const std::string& zone) {
  pod.node.clear();
  Demand demand = DemandOf(snapshot, pod);
  const Resources real = EffectiveRequests(*pod.spec);  // Whatever sidecars it gets, it already has.
  demand.requests.cpu = real.cpu;
  demand.requests.memory = real.memory;
  if (!zone.empty()) demand.Require({{std::string(label::kZone), Operator::kIn, {zone}}});
  return demand;
}

uint64_t ForbiddenTiers(const Policy& policy, const Subject& subject) {
  if (policy.tiers.empty() || policy.ActionFor(kTierForbiddenRule, Action::kEnforce, subject) != Action::kEnforce) {
    return 0;
  }
  uint64_t tiers = 0;
  for (size_t i = 0; i < policy.tiers.size(); ++i) {
    tiers |= policy.MayUse(policy.tiers[i], subject) ? 0 : uint64_t{1} << i;
  }
  return tiers;
}

// Hashes and compares what a pointer leads to.
template <typename T>
struct ByValue {
  const T* value;

  bool operator==(const ByValue& other) const { return value == other.value || *value == *other.value; }
  template <typename H>
  friend H AbslHashValue(H hash, const ByValue& self) {
    return H::combine(std::move(hash), *self.value);
  }
};

class Batcher {
 public:
  explicit Batcher(Problem& problem) : problem_(problem) {}

  void Add(const Pod& pod, bool running) {
    const std::string place = running ? ZoneOfVolumes(problem_.snapshot, pod) : pod.node;
    const auto [entry, is_new] = batches_.try_emplace(
        BatchKey{running, pod.ns, place, pod.labels, {pod.spec.get()}, {pod.placement.get()}}, problem_.batches.size());
    if (is_new) {
      Demand demand = running ? DemandToMove(problem_.snapshot, pod, place) : DemandOf(problem_.snapshot, pod);
      demand.standing = Demand::Standing::kOrdinary;  // A plan evicts nothing to make room.
      const int profile = ProfileFor(pod, demand, place);
      problem_.batches.push_back({std::move(demand), profile});
    }
    problem_.batches[entry->second].pods.push_back(&pod);
  }

 private:
  using BatchKey = std::tuple<bool, std::string, std::string, Labels, ByValue<PodSpec>, ByValue<Placement>>;
  using ProfileKey = std::tuple<Placement, std::string, std::string, std::string, int, bool, uint64_t>;

  int ProfileFor(const Pod& pod, const Demand& demand, const std::string& place) {
    const Placement& placement = *pod.placement;
    const uint64_t forbidden =
        ForbiddenTiers(*problem_.snapshot.policy, {pod.ns, pod.labels, std::nullopt, problem_.now});
    ProfileKey key{Placement{.node_selector = placement.node_selector,
                             .affinity = placement.affinity,
                             .tolerations = demand.tolerations},
                   place,
                   std::string(pod.labels.Get(label::kTier)),
                   demand.accelerator.model,
                   demand.accelerator.gigabytes,
                   demand.bound,
                   forbidden};
    const auto [entry, is_new] = profiles_.try_emplace(std::move(key), problem_.profiles.size());
    if (is_new) problem_.profiles.push_back({demand.IgnoringResources(), forbidden});
    problem_.profiles[entry->second].spreads |= std::ranges::any_of(
        placement.peer_rules, [](const PeerRule& rule) { return rule.kind == PeerRule::Kind::kSpread; });
    return entry->second;
  }

  Problem& problem_;
  absl::flat_hash_map<BatchKey, int> batches_;
  absl::flat_hash_map<ProfileKey, int> profiles_;
};

std::vector<std::string> TopologyKeys(const Problem& problem) {
  std::vector<std::string> keys;
  const auto add = [&](const Pod& pod) {
    for (const PeerRule& rule : pod.placement->peer_rules) {
      const bool known = std::ranges::find(keys, rule.topology_key) != keys.end();
      if (!known && rule.topology_key != label::kHostname) keys.push_back(rule.topology_key);
    }
  };
  for (const Batch& batch : problem.batches) add(batch.sample());
  problem.snapshot.nodes.ForEach([&](const NodeState& state) {
    for (const auto& pod : state.pods) add(*pod);
  });
  SortUnique(keys);
  return keys;
}

Resources FreeRoom(const NodeState& state, const Shape& shape) {
  Resources daemons;
  for (const auto& pod : state.pods) {
    if (pod->IsDaemon()) daemons += EffectiveRequests(*pod->spec);
  }
  if (daemons.pods >= shape.daemons->requests.pods) return state.Free();
  Resources to_come;
  to_come.RaiseTo(shape.daemons->requests - daemons);
  return state.Free() - to_come;
}

// Plain nodes before those with accelerators, which are worth keeping free; then the fullest first.
auto FillOrder(const LiveNode& live) {
  const Node& node = *live.state->node;
  const auto share = [&](int64_t Resources::*field) {
    return static_cast<double>(live.free.*field) / static_cast<double>(std::max<int64_t>(node.allocatable.*field, 1));
  };
  return std::tuple(node.accelerator.Present(), std::min(share(&Resources::cpu), share(&Resources::memory)),
                    std::string_view(node.name));
}

void AddLiveNodes(Problem& problem) {
  std::vector<const ShapeGroup*> groups;
  for (const auto& group : problem.snapshot.inventory->groups()) {
    if (!group->pool().IsLive()) continue;
    groups.push_back(group.get());
    for (const Shape& shape : group->shapes()) {
      const NodeState* state = problem.snapshot.nodes.Find(shape.machine->name);
      problem.live.push_back({state, &shape, FreeRoom(*state, shape)});
    }
  }
  std::ranges::sort(problem.live, {}, FillOrder);
  absl::flat_hash_map<const Shape*, int> area_of;
  for (const LiveNode& live : problem.live) area_of.emplace(live.shape, area_of.size());

  for (Profile& profile : problem.profiles) {
    profile.selects.resize(problem.live.size());
    profile.may_use.resize(problem.live.size());
    for (const ShapeGroup* group : groups) {
      const MachineSet selected = group->Select(profile.demand);
      if (selected.empty()) continue;
      for (const Shape& shape : group->shapes()) {
        if (!Contains(selected, shape.position)) continue;
        const Node& node = *shape.AsNode();
        const int area = area_of.at(&shape);
        profile.selects[area] = true;
        profile.may_use[area] = node.ready && !node.deleting && ToleratesAll(profile.demand, node.taints) &&
                                (problem.live[area].state->tiers & profile.forbidden_tiers) == 0;
      }
    }
  }
}

}  // namespace

Problem::Problem(const Snapshot& cluster, const std::vector<const Pod*>& waiting,
                 const std::vector<const Pod*>& running, UnixSeconds time)
    : snapshot(cluster), now(time) {
  Batcher batcher(*this);
  for (const Pod* pod : waiting) batcher.Add(*pod, false);
  waiting_batches = static_cast<int>(batches.size());
  for (const Pod* pod : running) batcher.Add(*pod, true);
  topology_keys = TopologyKeys(*this);
  AddLiveNodes(*this);
  AddSites(*this);
}

const Labels& Problem::LabelsOf(int area) const {
  return area < AreaOf(0) ? live[area].state->node->labels : sites[area - AreaOf(0)].labels;
}

bool Problem::WithinCaps(int batch, const Shape& shape) const {
  static const Resources no_caps;
  return shape.pool->most_per_pod == no_caps || Holds(shape, batches[batch].demand);
}

}  // namespace plimsoll::planning
