#include "analyzers/planning/consolidate.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "analyzers/planning/budgets.h"
#include "analyzers/planning/describe.h"
#include "analyzers/planning/packer.h"

namespace plimsoll {
namespace planning {
namespace {

constexpr double kLeastSaving = 1e-6;

bool MovesOnDrain(const Pod& pod) { return !pod.IsDaemon() && !pod.mirror && !pod.deleting; }

// What forbids draining the node, however much room there is elsewhere; empty if nothing does.
std::string Veto(const Snapshot& snapshot, const NodeState& state, const std::vector<const Pod*>& pods) {
  const Node& node = *state.node;
  const NodePool* pool = snapshot.node_pools.Find(state.pool);
  if (node.deleting) return "it is being deleted already";
  if (!node.ready) return "it is not ready";
  if (node.do_not_disrupt) return "it is marked do-not-disrupt";
  if (node.labels.Find("node-role.kubernetes.io/control-plane")) return "it runs the control plane";
  if (pool != nullptr && pool->replicas) return "its pool is static, and would replace it";
  for (const Pod* pod : pods) {
    std::string why;
    if (pod->spec->has_device_claims) why = "claims devices through dynamic resource allocation";
    if (pod->owner->kind.empty()) why = "has no controller to recreate it";
    if (pod->do_not_disrupt) why = "is marked do-not-disrupt";
    if (!why.empty()) return fmt::format("pod {}/{} {}", pod->ns, pod->name, why);
  }
  return "";
}

std::vector<const Pod*> PodsToMove(const NodeState& state) {
  std::vector<const Pod*> pods;
  for (const auto& pod : state.pods) {
    if (MovesOnDrain(*pod)) pods.push_back(pod.get());
  }
  std::ranges::sort(pods, {}, [](const Pod* pod) { return std::tie(pod->ns, pod->name); });
  return pods;
}

class Consolidator {
 public:
  explicit Consolidator(const Problem& problem) : problem_(problem), layout_(problem), budgets_(problem.snapshot) {
    for (int batch = problem.waiting_batches; batch < std::ssize(problem.batches); ++batch) {
      for (const Pod* pod : problem.batches[batch].pods) batch_of_.emplace(pod, batch);
    }
  }

  Consolidation Run() {
    Queue pending = WaitingQueue(problem_);
    UseRoom(layout_, pending);
    std::vector<Candidate> candidates = Candidates();
    // Draining saves a whole node, so it has first call on the room and the budgets.
    for (const bool may_launch : {false, true}) {
      for (Candidate& candidate : candidates) {
        if (!candidate.vetoed && !layout_.hosts()[candidate.host].closed) {
          candidate.why_kept = Remove(candidate, may_launch);
        }
      }
    }
    return Report(candidates);
  }

 private:
  struct Candidate {
    int host = 0;
    std::vector<const Pod*> pods;
    std::string why_kept;
    bool vetoed = false;
  };
  struct Removed {
    int host = 0;
    bool replaced = false;
    double saving = 0;
    std::vector<std::pair<const Pod*, int>> moves;
  };

  // Empty nodes first, then those that save the most for the load that they put on the others.
  std::vector<Candidate> Candidates() const {
    std::vector<Candidate> candidates;
    for (int host = 0; host < std::ssize(problem_.live); ++host) {
      Candidate candidate{host, PodsToMove(*problem_.live[host].state)};
      candidate.why_kept = Veto(problem_.snapshot, *problem_.live[host].state, candidate.pods);
      candidate.vetoed = !candidate.why_kept.empty();
      candidates.push_back(std::move(candidate));
    }
    std::ranges::sort(candidates, {}, [&](const Candidate& each) {
      const NodeState& state = *problem_.live[each.host].state;
      const double load = SizeScore(state.requested);
      return std::tuple(!each.pods.empty(), -state.price / std::max(load, 1e-3), load, -each.host);
    });
    return candidates;
  }

  // Puts the pod on a live node if it can, or else wherever that adds least to the cost of new nodes.
  int Place(int batch, bool may_launch) {
    constexpr int kRecentHosts = 8;
    const int hosts = static_cast<int>(layout_.hosts().size());
    int host = layout_.FindRoom(batch, 0, hosts);
    if (host == kNone && may_launch) {
      int offer = kNone;
      double least = 0;
      const auto consider = [&](int on, int candidate) {
        if (candidate == kNone || problem_.offers[candidate].shape->price == 0) return;
        const double added =
            problem_.offers[candidate].cost - (on == kNone ? 0 : problem_.offers[layout_.hosts()[on].offer].cost);
        if (offer == kNone || added < least - kLeastSaving) {
          std::tie(host, offer, least) = std::tuple(on, candidate, added);
        }
      };
      for (int on = std::max(problem_.AreaOf(0), hosts - kRecentHosts); on < hosts; ++on) {
        consider(on, layout_.CheapestWith(batch, on));
      }
      int32_t weight = INT32_MIN;
      for (const int site : layout_.SitesInOrder()) {
        if (problem_.WeightOf(site) < weight || (offer != kNone && hosts > hosts_before_)) break;
        const int cheapest = layout_.CheapestAt(batch, site);
        if (cheapest != kNone) weight = problem_.WeightOf(site);
        consider(kNone, cheapest);
      }
      if (offer == kNone) return kNone;
      if (host == kNone) {
        host = layout_.Open(offer);
      } else {
        layout_.Resize(host, offer);
      }
    }
    if (host != kNone) layout_.Put(batch, host);
    return host;
  }

  // Returns why the node has to stay, or else removes it.
  std::string Remove(Candidate& candidate, bool may_launch) {
    const NodeState& state = *problem_.live[candidate.host].state;
    if (!layout_.hosts()[candidate.host].batches.empty()) return "its room is needed for pending or moved pods";
    if (std::string objection = budgets_.Objection(candidate.pods); !objection.empty()) return objection;
    // A spot node's real price is not known, so nothing can be shown to be cheaper.
    const bool comparable = state.price > 0 && state.node->labels.Get(label::kCapacityType) != "spot";
    if (may_launch && !comparable) return candidate.why_kept + ", and there is no price to compare a new node with";

    const size_t mark = layout_.steps().size();
    const double cost = layout_.cost();
    hosts_before_ = static_cast<int>(layout_.hosts().size());
    layout_.Close(candidate.host);
    for (const Pod* pod : candidate.pods) layout_.Evict(batch_of_.at(pod), candidate.host);
    std::ranges::stable_sort(candidate.pods, std::greater(), [&](const Pod* pod) {
      const Resources& need = problem_.Need(batch_of_.at(pod));
      return std::pair(!need.others.empty(), SizeScore(need));
    });
    Removed removed{.host = candidate.host, .saving = state.price};
    for (const Pod* pod : candidate.pods) {
      const int host = Place(batch_of_.at(pod), may_launch);
      removed.saving = state.price - (layout_.cost() - cost);
      if (host == kNone || (may_launch && removed.saving < kLeastSaving)) {
        layout_.UndoTo(mark);
        if (may_launch) return candidate.why_kept + ", and no cheaper node can be launched";
        return fmt::format("pod {}/{} fits on no other node", pod->ns, pod->name);
      }
      removed.replaced |= !layout_.IsLive(host);
      removed.moves.emplace_back(pod, host);
    }
    budgets_.Spend(candidate.pods);
    removed_.push_back(std::move(removed));
    return "";
  }

  Consolidation Report(const std::vector<Candidate>& candidates) const {
    Consolidation result;
    PlanWriter writer(layout_, result.destinations);
    for (const Removed& each : removed_) {
      Consolidation::Removal removal{problem_.live[each.host].state, each.replaced, each.saving};
      for (const auto& [pod, host] : each.moves) {
        writer.Assign(*pod, batch_of_.at(pod), host);
        removal.moves.push_back(result.destinations.assignments.back());
      }
      result.removals.push_back(std::move(removal));
    }
    for (const Candidate& each : candidates) {
      if (!each.why_kept.empty()) result.kept.push_back({problem_.live[each.host].state, each.why_kept});
    }
    std::ranges::sort(result.kept, {}, [](const auto& kept) { return std::string_view(kept.node->node->name); });
    return result;
  }

  const Problem& problem_;
  Layout layout_;
  Budgets budgets_;
  absl::flat_hash_map<const Pod*, int> batch_of_;
  std::vector<Removed> removed_;
  int hosts_before_ = 0;  // Once a removal has opened a node, it grows that one in preference to opening more.
};

}  // namespace
}  // namespace planning

double Consolidation::HourlySaving() const {
  double saving = 0;
  for (const Removal& removal : removals) saving += removal.saving;
  return saving;
}

Consolidation Consolidate(const Snapshot& snapshot, UnixSeconds now) {
  std::vector<const Pod*> waiting = WaitingPods(snapshot);
  std::erase_if(waiting, [](const Pod* pod) { return !planning::WhyUnplannable(*pod).empty(); });
  std::vector<const Pod*> running;
  for (const NodeState* state : snapshot.nodes.Sorted()) {
    const std::vector<const Pod*> pods = planning::PodsToMove(*state);
    running.insert(running.end(), pods.begin(), pods.end());
  }
  const planning::Problem problem(snapshot, waiting, running, now);
  return planning::Consolidator(problem).Run();
}

}  // namespace plimsoll
