#include "analyzers/headroom.h"

#include <fmt/core.h>

#include <algorithm>

#include "analyzers/survey.h"
#include "cluster/node_pool_shapes.h"
#include "cluster/pool_load.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr std::string_view kNodes = "nodes";

std::string WhyNoLaunch(const Snapshot& snapshot, const Shape& shape, UnixSeconds now) {
  const std::string pool = Quoted(shape.pool->name);
  const NodePool* node_pool = snapshot.node_pools.Find(shape.pool->name);
  const std::string identity = PoolIdentity(shape.machine->accelerator);
  if (node_pool != nullptr && !node_pool->ready) return fmt::format("pool {} is not ready", pool);
  if (node_pool != nullptr && node_pool->replicas) return fmt::format("pool {} has a fixed number of nodes", pool);
  if (snapshot.IsBlocked(identity, now)) return fmt::format("the cloud has just run out of {}", identity);
  if (NodesStillLaunchable(snapshot, shape) == 0) {
    return fmt::format("the limits of pool {} leave no room for another {}", pool, TypeOrName(shape));
  }
  return {};
}

bool IsCheaper(const Shape& a, const Shape& b) {
  const auto rank = [](const Shape& shape) {
    return std::tuple(shape.price == 0, shape.price, shape.allocatable.memory);
  };
  return rank(a) < rank(b);
}

}  // namespace

Limits LimitsLeft(const Snapshot& snapshot, const Pool& pool) {
  if (pool.source == Pool::Source::kDeclared) {
    const std::optional<int64_t> most = snapshot.policy->FindPool(pool.name)->max_nodes;
    const PoolState* live = snapshot.pools.Find(pool.name);
    return most ? Limits{{std::string(kNodes), *most - (live != nullptr ? live->nodes : 0)}} : Limits();
  }
  const NodePool& node_pool = *snapshot.node_pools.Find(pool.name);
  Limits left = node_pool.limits;
  if (left.empty()) return left;
  const Resources used = InUse(snapshot, node_pool);
  for (auto& [resource, amount] : left) amount -= used.Get(resource);
  return left;
}

// Karpenter charges a node's capacity, not what it leaves for pods.
int64_t ChargeAgainst(const Snapshot& snapshot, const Shape& shape, std::string_view limit) {
  if (limit == kNodes) return 1;
  if (limit == kMemory) {
    const NodePool& pool = *snapshot.node_pools.Find(shape.pool->name);
    return EstimateFor(snapshot, pool, *InstanceTypeOf(shape)).memory.Capacity();
  }
  return std::max(shape.machine->capacity.Get(limit), shape.allocatable.Get(limit));
}

std::optional<int64_t> NodesStillLaunchable(const Snapshot& snapshot, const Shape& shape) {
  std::optional<int64_t> nodes;
  for (const auto& [limit, left] : LimitsLeft(snapshot, *shape.pool)) {
    if (left < 0) return 0;  // A pool that is over any limit launches nothing at all.
    const int64_t each = ChargeAgainst(snapshot, shape, limit);
    if (each > 0) nodes = std::min(nodes.value_or(left / each), left / each);
  }
  return nodes;
}

Wait WaitOf(const Snapshot& snapshot, const Demand& demand, UnixSeconds now) {
  const Shape* launch = nullptr;
  const Shape* held_back = nullptr;
  const auto consider = [&](const Shape& shape) {
    if (launch == nullptr || IsCheaper(shape, *launch)) {
      (WhyNoLaunch(snapshot, shape, now).empty() ? launch : held_back) = &shape;
    }
    return false;  // So that the search goes on.
  };
  snapshot.inventory->FindFit(demand, Scope::Launchable(consider));
  if (launch != nullptr) {
    return {launch, fmt::format("pool {} can launch {}", Quoted(launch->pool->name), TypeOrName(*launch))};
  }
  if (held_back != nullptr) return {.reason = WhyNoLaunch(snapshot, *held_back, now)};
  return {.reason = "the nodes that suit it are full, cordoned or not ready, and no pool can launch one"};
}

}  // namespace plimsoll
