#include "extender/simulation/replay.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <random>

#include "cluster/demand.h"
#include "cluster/store.h"
#include "extender/filter.h"
#include "extender/rank.h"
#include "extender/shortlist.h"
#include "extender/simulation/baselines.h"
#include "fit/requests.h"
#include "model/error.h"

namespace plimsoll {
namespace {

constexpr int64_t kPointsPerExtenderScore = 100;  // The scheduler multiplies by 10, and by the weight.

int64_t Devices(const Resources& resources) { return resources.Get(AcceleratorResourceIn(resources)); }

}  // namespace

std::string_view Name(Strategy strategy) {
  constexpr std::array<std::string_view, 4> kNames = {"LeastAllocated", "MostAllocated", "FGD", "Plimsoll"};
  return kNames.at(static_cast<size_t>(strategy));
}

// One strategy's pass over a schedule. The state lives in a Store, as it does in the service.
class Replay::Round {
 public:
  Round(const Replay& replay, Strategy strategy, uint64_t seed)
      : replay_(replay), strategy_(strategy), random_(seed), store_(replay.cluster_.policy, replay.cluster_.catalogs) {
    replay.cluster_.node_pools.ForEach([&](const NodePool& pool) { store_.Put(Kind::kNodePool, pool); });
    for (const NodeState* state : replay.nodes_) {
      store_.Put(Kind::kNode, *state->node);
      for (const auto& pod : state->pods) store_.Put(Kind::kPod, *pod);
      requested_.push_back(state->requested);
    }
  }

  void Arrive(const Step& step) {
    Pod pod = replay_.workload_[step.pod];
    pod.name = NameOf(step);
    pod.node.clear();
    const int64_t devices = replay_.devices_[step.pod];
    const std::optional<size_t> node = Choose(step.pod, pod);
    outcome_.demand += devices;
    placed_.push_back(node);
    if (node) {
      requested_[*node] += replay_.requests_[step.pod];
      pod.node = replay_.nodes_[*node]->node->name;
    } else {
      outcome_.unplaced += devices;
      outcome_.refused_pods += 1;
      outcome_.refused_eight += devices >= 8 ? 1 : 0;
    }
    if (strategy_ == Strategy::kPlimsoll) store_.Put(Kind::kPod, std::move(pod));
  }

  void Depart(const Step& step) {
    if (const std::optional<size_t> node = placed_[step.id]) requested_[*node] -= replay_.requests_[step.pod];
    store_.Erase(Kind::kPod, KeyOf(replay_.workload_[step.pod].ns, NameOf(step)));
  }

  Outcome Finish() {
    for (size_t node = 0; node < requested_.size(); ++node) outcome_.idle += RoomOf(node).devices;
    return outcome_;
  }

 private:
  static std::string NameOf(const Step& step) { return "simulated." + std::to_string(step.id); }

  Room RoomOf(size_t node) const { return Room::Of(*replay_.nodes_[node]->node, requested_[node]); }

  // The scheduler goes on from where its last search stopped.
  std::vector<size_t> Feasible(size_t pod) {
    const size_t count = requested_.size();
    const size_t enough = strategy_ == Strategy::kFgd ? count : NodesToSample(count);
    std::vector<size_t> feasible;
    for (size_t seen = 0; seen < count && feasible.size() < enough; ++seen, next_ = (next_ + 1) % count) {
      if ((*replay_.allowed_[pod])[next_] &&
          Fits(replay_.requests_[pod], replay_.nodes_[next_]->node->allocatable, requested_[next_])) {
        feasible.push_back(next_);
      }
    }
    return feasible;
  }

  // Drops the nodes that the extender refuses, and returns its scores for the rest.
  std::vector<int> AskExtender(const Pod& pod, std::vector<size_t>& feasible) {
    store_.Put(Kind::kPod, pod);
    const std::shared_ptr<const Snapshot> snapshot = store_.Publish();
    Reclaimable reclaimable;
    const Attempt attempt(*snapshot, pod, 0, reclaimable);
    std::vector<std::string_view> names;
    names.reserve(feasible.size());
    for (const size_t node : feasible) names.emplace_back(replay_.nodes_[node]->node->name);
    std::vector<Candidate> candidates = attempt.Lookup(names);
    Filter(attempt, candidates);
    Shortlist(attempt, candidates);
    Score(attempt, candidates);
    std::vector<int> scores;
    for (size_t i = 0; i < candidates.size(); ++i) {
      if (!candidates[i].Passes()) continue;
      feasible[scores.size()] = feasible[i];
      scores.push_back(candidates[i].score);
    }
    feasible.resize(scores.size());
    return scores;
  }

  double FragmentationOf(const Room& room) {
    const auto [known, is_new] =
        fragmentation_.try_emplace({room.devices, room.cpu, room.memory, room.accelerator->type.model});
    return is_new ? known->second = Fragmentation(replay_.mix_, room) : known->second;
  }

  int64_t Points(size_t pod, size_t index) {
    const Node& node = *replay_.nodes_[index]->node;
    const Room before = RoomOf(index);
    const Room after = before.After(replay_.requests_[pod]);
    if (strategy_ == Strategy::kMostAllocated) return MostAllocatedScore(node, after, replay_.devices_[pod] > 0);
    if (strategy_ != Strategy::kFgd) return LeastAllocatedScore(node, after);
    // Ties go to the node with the fewest devices left, which only helps it.
    return std::llround((FragmentationOf(before) - FragmentationOf(after)) * 1e6) * 1000 - after.devices;
  }

  std::optional<size_t> Choose(size_t index, const Pod& pod) {
    std::vector<size_t> feasible = Feasible(index);
    const std::vector<int> scores =
        strategy_ == Strategy::kPlimsoll ? AskExtender(pod, feasible) : std::vector<int>(feasible.size());
    std::optional<size_t> chosen;
    int64_t best = 0;
    uint64_t ties = 0;
    for (size_t i = 0; i < feasible.size(); ++i) {
      const int64_t points = Points(index, feasible[i]) + kPointsPerExtenderScore * scores[i];
      if (!chosen || points > best) {
        best = points;
        ties = 0;
      }
      if (points == best && random_() % ++ties == 0) chosen = feasible[i];
    }
    return chosen;
  }

  const Replay& replay_;
  const Strategy strategy_;
  std::mt19937_64 random_;
  Store store_;
  std::vector<Resources> requested_;
  std::vector<std::optional<size_t>> placed_;  // By arrival.
  std::map<std::tuple<int64_t, int64_t, int64_t, std::string_view>, double> fragmentation_;
  size_t next_ = 0;
  Outcome outcome_;
};

Replay::Replay(const Snapshot& cluster, std::vector<Pod> workload)
    : cluster_(cluster), nodes_(cluster.nodes.Sorted()), workload_(std::move(workload)) {
  std::map<const Machine*, size_t> positions;
  for (const NodeState* state : nodes_) {
    positions.emplace(state->node.get(), positions.size());
    free_devices_ += std::max<int64_t>(Room::Of(*state->node, state->requested).devices, 0);
  }
  PodInterner interner;
  JobCounter jobs;
  std::map<std::pair<const Placement*, const char*>, std::shared_ptr<const std::vector<bool>>> known;
  for (Pod& pod : workload_) {
    pod.node.clear();
    interner.Intern(pod);
    devices_.push_back(Devices(requests_.emplace_back(EffectiveRequests(*pod.spec))));
    jobs.Add(pod, requests_.back(), 1);
    auto& allowed = known[{pod.placement.get(), pod.labels.bytes().data()}];
    if (!allowed) {
      std::vector<bool> nodes(nodes_.size());
      const Demand demand = DemandOf(cluster, pod).IgnoringResources();
      cluster.inventory->ForEachFit(demand, [&](const Shape& shape) {
        if (shape.pool->IsLive()) nodes[positions.at(shape.machine)] = ToleratesAll(demand, shape.AsNode()->taints);
      });
      allowed = std::make_shared<const std::vector<bool>>(std::move(nodes));
    }
    allowed_.push_back(allowed);
  }
  mix_ = jobs.Mix(workload_.size());
  if (free_devices_ == 0) throw InputError("the cluster has no free accelerator on a live node");
  if (mix_.empty()) throw InputError("no pod in the workload asks for an accelerator");
}

std::vector<Step> Replay::Schedule(Scenario scenario, uint64_t seed) const {
  return MakeSchedule(scenario, devices_, free_devices_, seed);
}

Outcome Replay::Run(Strategy strategy, std::span<const Step> steps, uint64_t seed,
                    const std::function<void()>& tick) const {
  Round round(*this, strategy, seed);
  for (const Step& step : steps) {
    if (step.arrives) {
      round.Arrive(step);
    } else {
      round.Depart(step);
    }
    tick();
  }
  return round.Finish();
}

}  // namespace plimsoll
