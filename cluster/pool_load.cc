#include "cluster/pool_load.h"

namespace plimsoll {

bool IsLoadResource(std::string_view resource) {
  return resource == kCpu || resource == kMemory || IsAcceleratorResource(resource);
}

Resources InUse(const Snapshot& snapshot, const NodePool& pool) {
  Resources used = pool.in_use.value_or(Resources());
  if (const PoolState* live = snapshot.pools.Find(pool.name)) {
    if (!pool.in_use) used = live->capacity;
    if (used.Get("nodes") == 0) used.Set("nodes", live->nodes);
  }
  return used;
}

PoolLoad LoadOf(const Snapshot& snapshot, const std::string& pool) {
  const NodePool* node_pool = snapshot.node_pools.Find(pool);
  PoolLoad load{.against_limits = node_pool != nullptr && !node_pool->limits.empty()};
  const auto consider = [&](std::string_view resource, int64_t used, int64_t limit) {
    const double percent =
        limit > 0 ? 100 * static_cast<double>(used) / static_cast<double>(limit) : (used > 0 ? 100 : 0);
    if (percent > load.percent || load.resource.empty()) {
      load = {percent, std::string(resource), used, limit, load.against_limits};
    }
  };
  if (load.against_limits) {
    const Resources used = InUse(snapshot, *node_pool);
    for (const auto& [resource, limit] : node_pool->limits) consider(resource, used.Get(resource), limit);
    return load;
  }
  const PoolState* live = snapshot.pools.Find(pool);
  if (live == nullptr) return load;
  const PoolPolicy* declared = snapshot.policy->FindPool(pool);
  const int64_t most_nodes = std::max(live->nodes, declared != nullptr ? declared->max_nodes.value_or(0) : 0);
  const double growth = static_cast<double>(most_nodes) / static_cast<double>(live->nodes);
  live->allocatable.ForEach([&](std::string_view resource, int64_t offered) {
    if (!IsLoadResource(resource)) return;
    consider(resource, live->requested.Get(resource),
             static_cast<int64_t>(std::min(static_cast<double>(offered) * growth, 1e18)));
  });
  return load;
}

const Thresholds& ThresholdsFor(const Policy& policy, const std::string& pool, uint64_t tiers) {
  const PoolPolicy* settings = policy.FindPool(pool);
  if (settings != nullptr && settings->thresholds) return *settings->thresholds;
  for (size_t i = 0; i < policy.tiers.size(); ++i) {
    const std::optional<Thresholds>& own = policy.tiers[i].thresholds;
    if ((tiers >> i & 1) != 0 && own) return *own;
  }
  return policy.thresholds;
}

}  // namespace plimsoll
