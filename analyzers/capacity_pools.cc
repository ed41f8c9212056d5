#include <algorithm>
#include <tuple>

#include "analyzers/capacity.h"

namespace plimsoll {
namespace {

// As in Karpenter, a node is launched only if its whole capacity fits under what is left of each limit.
std::optional<int64_t> NodesWithin(const Limits& limits, const Resources& used, const Shape& shape) {
  std::optional<int64_t> nodes;
  for (const auto& [resource, limit] : limits) {
    const int64_t left = limit - used.Get(resource);
    const int64_t each = resource == "nodes" ? 1 : shape.machine->capacity.Get(resource);
    if (left < 0) return 0;
    if (each > 0) nodes = std::min(nodes.value_or(left), left / each);
  }
  return nodes;
}

// The type that adds the most devices, then the most CPU; of equals, the largest node.
void FindLaunchable(const ShapeGroup& group, const Resources& used, PoolRow& row) {
  const auto gain = [](const Launchable& each) {
    const Machine& machine = *each.shape->machine;
    const auto nodes = static_cast<double>(each.nodes.value_or(1));
    const double devices = nodes * static_cast<double>(machine.accelerator.count);
    return std::tuple(devices > 0, !each.nodes, devices, nodes * static_cast<double>(machine.capacity.cpu),
                      machine.capacity.cpu, -each.shape->price);
  };
  for (const Shape& shape : group.shapes()) {
    const Launchable candidate{&shape, NodesWithin(row.limits, used, shape)};
    if (candidate.nodes != 0 && (!row.launchable || gain(candidate) > gain(*row.launchable)))
      row.launchable = candidate;
  }
}

void Describe(const Snapshot& snapshot, uint64_t tiers, PoolRow& row) {
  row.load = LoadOf(snapshot, row.name);
  row.thresholds = ThresholdsFor(*snapshot.policy, row.name, tiers);
  Resources used;
  if (const NodePool* pool = snapshot.node_pools.Find(row.name)) {
    row.limits = pool->limits;
    used = InUse(snapshot, *pool);
    if (pool->replicas || !pool->ready) return;
  } else if (const PoolPolicy* declared = snapshot.policy->FindPool(row.name)) {
    if (declared->max_nodes) row.limits["nodes"] = *declared->max_nodes;
    if (const PoolState* live = snapshot.pools.Find(row.name)) used.Set("nodes", live->nodes);
  }
  for (const auto& group : snapshot.inventory->groups()) {
    if (!group->pool().IsLive() && group->pool().name == row.name) FindLaunchable(*group, used, row);
  }
}

}  // namespace

std::string_view PoolRow::Severity() const {
  if (load.percent >= thresholds.critical) return "critical";
  return load.percent >= thresholds.warning ? "warning" : "ok";
}

std::vector<PoolRow> TallyPools(const Snapshot& snapshot, const std::vector<NodeRow>& nodes, bool only_occupied) {
  std::map<std::string_view, PoolRow> rows;
  std::map<std::string_view, uint64_t> tiers;
  for (const NodeRow& each : nodes) {
    const NodeState& state = *each.state;
    PoolRow& row = rows[state.pool];
    ++row.nodes;
    row.allocatable.Add(state.node->allocatable, *state.node);
    row.requests.Add(state.requested, *state.node);
    tiers[state.pool] |= state.tiers;
  }
  if (!only_occupied) {
    snapshot.node_pools.ForEach([&](const NodePool& pool) { rows.try_emplace(pool.name); });
    for (const PoolPolicy& pool : snapshot.policy->pools) {
      if (pool.DeclaresNodes()) rows.try_emplace(pool.name);
    }
  }
  std::vector<PoolRow> pools;
  pools.reserve(rows.size());
  for (auto& [name, row] : rows) {
    row.name = name;
    Describe(snapshot, tiers[name], pools.emplace_back(std::move(row)));
  }
  return pools;
}

}  // namespace plimsoll
