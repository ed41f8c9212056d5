#include "analyzers/headroom.h"

#include <fmt/core.h>

#include <algorithm>

#include "analyzers/survey.h"
#include "cluster/node_pool_shapes.h"
#include "cluster/pool_load.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// Karpenter charges a node's capacity to the limits, not what it leaves for pods.
int64_t Charge(const Snapshot& snapshot, const NodePool& pool, const Shape& shape, std::string_view resource) {
  if (resource == "nodes") return 1;
  if (resource == kMemory) return EstimateFor(snapshot, pool, *InstanceTypeOf(shape)).memory.Capacity();
  return std::max(shape.machine->capacity.Get(resource), shape.allocatable.Get(resource));
}

std::string WhyNoLaunch(const Snapshot& snapshot, const Shape& shape, UnixSeconds now) {
  const std::string pool = Quoted(shape.pool->name);
  const NodePool* node_pool = snapshot.node_pools.Find(shape.pool->name);
  const std::string identity = PoolIdentity(shape.machine->accelerator);
  if (node_pool != nullptr && !node_pool->ready) return fmt::format("pool {} is not ready", pool);
  if (node_pool != nullptr && node_pool->replicas) return fmt::format("pool {} has a fixed number of nodes", pool);
  if (snapshot.IsBlocked(identity, now)) return fmt::format("the cloud has just run out of {}", identity);
  if (NodesStillLaunchable(snapshot, shape) == 0)
    return fmt::format("the limits of pool {} leave no room for another {}", pool, TypeOrName(shape));
  return {};
}

bool IsCheaper(const Shape& a, const Shape& b) {
  const auto rank = [](const Shape& shape) {
    return std::tuple(shape.price == 0, shape.price, shape.allocatable.memory);
  };
  return rank(a) < rank(b);
}

}  // namespace

std::optional<int64_t> NodesStillLaunchable(const Snapshot& snapshot, const Shape& shape) {
  if (shape.pool->source == Pool::Source::kDeclared) {
    const std::optional<int64_t> most = snapshot.policy->FindPool(shape.pool->name)->max_nodes;
    const PoolState* live = snapshot.pools.Find(shape.pool->name);
    return most ? std::optional(std::max<int64_t>(*most - (live != nullptr ? live->nodes : 0), 0)) : std::nullopt;
  }
  const NodePool& pool = *snapshot.node_pools.Find(shape.pool->name);
  if (pool.limits.empty()) return std::nullopt;
  const Resources used = InUse(snapshot, pool);
  std::optional<int64_t> nodes;
  for (const auto& [resource, limit] : pool.limits) {
    const int64_t left = limit - used.Get(resource);
    if (left < 0) return 0;  // A pool that is over any limit launches nothing at all.
    const int64_t each = Charge(snapshot, pool, shape, resource);
    if (each > 0) nodes = std::min(nodes.value_or(left / each), left / each);
  }
  return nodes;
}

Wait WaitOf(const Snapshot& snapshot, const Demand& demand, UnixSeconds now) {
  const Shape* launch = nullptr;
  const Shape* held_back = nullptr;
  snapshot.inventory->FindFit(demand, Scope::Launchable([&](const Shape& shape) {
                                if (launch != nullptr && !IsCheaper(shape, *launch)) return false;
                                (WhyNoLaunch(snapshot, shape, now).empty() ? launch : held_back) = &shape;
                                return false;
                              }));
  if (launch != nullptr)
    return {launch, fmt::format("pool {} can launch {}", Quoted(launch->pool->name), TypeOrName(*launch))};
  if (held_back != nullptr) return {.reason = WhyNoLaunch(snapshot, *held_back, now)};
  return {.reason = "the nodes that suit it are full, cordoned or not ready, and no pool can launch one"};
}

}  // namespace plimsoll
