#include "analyzers/planning/describe.h"

#include <fmt/core.h>

#include <algorithm>

#include "analyzers/planning/sites.h"
#include "cluster/demand.h"
#include "model/text.h"

namespace plimsoll::planning {
namespace {

// Why a pool launches nothing for the pod; empty if none of its shapes fits anyway.
std::string Obstacle(const Layout& layout, int batch, int index) {
  const Problem& problem = layout.problem();
  const LaunchPool& pool = problem.pools[index];
  const auto find = [&](std::function<bool(const Shape&)> test) {
    const auto in_pool = [&](const ShapeGroup& group) { return &group == pool.group; };
    return problem.snapshot.inventory->FindFit(problem.batches[batch].demand, {in_pool, std::move(test)});
  };
  const Shape* fits = find({});
  if (fits == nullptr) return "";
  if (!pool.closed.empty()) return pool.closed;
  const uint64_t forbidden = problem.ProfileOf(batch).forbidden_tiers;
  if (find([&](const Shape& shape) { return TiersOf(problem, shape, forbidden) == 0; }) == nullptr) {
    return "is in a tier that its namespace may not use";
  }
  if (find([&](const Shape& shape) { return !IsBlocked(problem, shape); }) == nullptr) {
    return fmt::format("lately failed to launch {}", PoolIdentity(fits->machine->accelerator));
  }
  for (int offer = 0; offer < std::ssize(problem.offers); ++offer) {
    if (problem.sites[problem.offers[offer].site].pool == index && layout.CanLaunch(batch, offer)) {
      return "has no node that meets its pod affinity, anti-affinity and topology spread";
    }
  }
  const std::vector<int64_t> charge = ChargeOf(problem, pool, *fits);
  std::vector<std::string> reached;
  for (size_t i = 0; i < charge.size(); ++i) {
    if (charge[i] > layout.Headroom(index)[i]) reached.push_back(pool.limited[i]);
  }
  if (!reached.empty()) return "would pass its limit on " + Listed(reached);
  return "cannot launch a node with room for it";
}

}  // namespace

PlannedNode PlanWriter::Describe(int host, const Pod& first_pod) {
  const Problem& problem = layout_.problem();
  if (layout_.IsLive(host)) {
    const NodeState& state = *problem.live[host].state;
    return {.name = state.node->name,
            .pool = state.pool,
            .instance_type = std::string(state.node->labels.Get(label::kInstanceType)),
            .labels = state.node->labels,
            .price = state.price,
            .room = problem.live[host].free};
  }
  const Offer& offer = problem.offers[layout_.hosts()[host].offer];
  const Shape& shape = *offer.shape;
  // Pod "b-c" of namespace "a" and pod "c" of "a-b" would share a name.
  std::string name = ClaimName(first_pod.ns, first_pod.name);
  for (int n = 2; !claims_.insert(name).second; ++n) {
    name = ClaimName(first_pod.ns, fmt::format("{}-{}", first_pod.name, n));
  }
  return {.name = std::move(name),
          .pool = shape.pool->name,
          .instance_type = std::string(shape.machine->labels.Get(label::kInstanceType)),
          .labels = shape.machine->labels.With(problem.sites[offer.site].labels),
          .is_new = true,
          .grows_pool = shape.pool->source == Pool::Source::kDeclared,
          .price = shape.price,
          .room = shape.Room()};
}

void PlanWriter::Assign(const Pod& pod, int batch, int host) {
  if (nodes_[host] == kNone) {
    nodes_[host] = static_cast<int>(plan_.nodes.size());
    plan_.nodes.push_back(Describe(host, pod));
  }
  PlannedNode& node = plan_.nodes[nodes_[host]];
  node.pods.push_back(&pod);
  node.requested += layout_.problem().Need(batch);
  plan_.assignments.push_back({&pod, static_cast<size_t>(nodes_[host])});
}

Unplaced WhyUnplaced(const Layout& layout, int batch) {
  const Problem& problem = layout.problem();
  const Fit fit = Judge(problem.snapshot, problem.batches[batch].demand, false);
  if (fit.verdict == Verdict::kNever) return {.reason = "it fits no node, even an empty one", .never = true};
  if (fit.verdict == Verdict::kUnknown) return {.reason = "it fits no known node, but " + fit.doubt};
  std::vector<std::string> obstacles;
  for (int pool = 0; pool < std::ssize(problem.pools); ++pool) {
    const std::string obstacle = Obstacle(layout, batch, pool);
    if (!obstacle.empty()) {
      obstacles.push_back("pool " + Quoted(problem.pools[pool].group->pool().name) + " " + obstacle);
    }
  }
  if (!obstacles.empty()) return {.reason = Listed(obstacles, 3)};
  const bool has_rules = layout.peers().Involves(batch);
  return {.reason = fmt::format("no live node {} take it now, and no pool launches one that could",
                                has_rules ? "that meets the rules between pods can" : "can")};
}

std::string WhyUnplannable(const Pod& pod) {
  if (pod.spec->gated) return "it has a scheduling gate";
  return pod.spec->has_device_claims ? "it claims devices through dynamic resource allocation" : "";
}

}  // namespace plimsoll::planning
