#include <algorithm>
#include <tuple>

#include "analyzers/capacity.h"
#include "analyzers/headroom.h"

namespace plimsoll {
namespace {

// The type that adds the most devices, then the most CPU; of equals, the largest node. An open-ended pool can launch
// anything, so types like the nodes that it runs, or that its limits are about, come first.
void FindLaunchable(const Snapshot& snapshot, const ShapeGroup& group, PoolRow& row) {
  const bool for_devices =
      !row.allocatable.accelerators.empty() ||
      std::ranges::any_of(row.limits, [](const auto& each) { return IsAcceleratorResource(each.first); });
  const auto gain = [&](const Launchable& each) {
    const Machine& machine = *each.shape->machine;
    const auto nodes = static_cast<double>(each.nodes.value_or(1));
    const double devices = nodes * static_cast<double>(machine.accelerator.count);
    return std::tuple(row.allocatable.Devices(AcceleratorName(machine)) > 0, (devices > 0) == for_devices, !each.nodes,
                      devices, nodes * static_cast<double>(machine.capacity.cpu), machine.capacity.cpu,
                      -each.shape->price);
  };
  for (const Shape& shape : group.shapes()) {
    const Launchable candidate{&shape, NodesStillLaunchable(snapshot, shape)};
    if (candidate.nodes != 0 && (!row.launchable || gain(candidate) > gain(*row.launchable))) {
      row.launchable = candidate;
    }
  }
}

void Describe(const Snapshot& snapshot, uint64_t tiers, PoolRow& row) {
  row.load = LoadOf(snapshot, row.name);
  row.thresholds = ThresholdsFor(*snapshot.policy, row.name, tiers);
  if (const NodePool* pool = snapshot.node_pools.Find(row.name)) {
    row.limits = pool->limits;
    if (pool->replicas || !pool->ready) return;
  } else if (const PoolPolicy* declared = snapshot.policy->FindPool(row.name)) {
    if (declared->max_nodes) row.limits["nodes"] = *declared->max_nodes;
  }
  for (const auto& group : snapshot.inventory->groups()) {
    if (!group->pool().IsLive() && group->pool().name == row.name) FindLaunchable(snapshot, *group, row);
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
