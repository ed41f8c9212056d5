#include "server/cluster_metrics.h"

#include <set>

#include "cluster/pool_load.h"

namespace plimsoll {

void CollectCluster(const Snapshot& snapshot, UnixSeconds now, std::vector<Sample>& samples) {
  for (const KindInfo& info : AllKinds()) {
    const Source source = snapshot.SourceOf(info.kind);
    if (source == Source::kUnread) continue;
    samples.push_back({"plimsoll_cache_state",
                       "1 for the state that the view of each kind is in.",
                       {{"kind", std::string(info.name)}, {"state", std::string(Name(source))}},
                       1});
  }
  samples.push_back({"plimsoll_cache_trusted",
                     "0 while every verdict is unknown, as when the cache is loading or stale.",
                     {},
                     snapshot.inventory->doubts().blind.empty() ? 1.0 : 0.0});

  std::set<std::string> pools;
  std::map<std::pair<std::string, int64_t>, double> accelerator_nodes;
  size_t pods = snapshot.pending.size();
  snapshot.node_pools.ForEach([&](const NodePool& pool) { pools.insert(pool.name); });
  snapshot.nodes.ForEach([&](const NodeState& state) {
    pools.insert(state.pool);
    pods += state.pods.size();
    const Accelerator& accelerator = state.node->accelerator;
    if (accelerator.Present()) ++accelerator_nodes[{accelerator.type.model, accelerator.count}];
  });
  samples.push_back({"plimsoll_nodes", "Nodes in the cache.", {}, static_cast<double>(snapshot.nodes.size())});
  samples.push_back({"plimsoll_pods", "Running and pending pods in the cache.", {}, static_cast<double>(pods)});
  for (const std::string& pool : pools) {
    samples.push_back({"plimsoll_pool_load_ratio",
                       "How full each pool is, by its fullest resource.",
                       {{"pool", pool}},
                       LoadOf(snapshot, pool).percent / 100});
  }
  for (const auto& [identity, nodes] : accelerator_nodes) {
    samples.push_back({"plimsoll_accelerator_nodes",
                       "Nodes by accelerator type and device count.",
                       {{"type", identity.first}, {"devices", std::to_string(identity.second)}},
                       nodes});
  }
  for (const auto& failure : snapshot.failed_launches) {
    const Accelerator accelerator = SplitPoolIdentity(failure.first);
    samples.push_back({"plimsoll_pool_blocked",
                       "1 while a pool identity is blocked after a failed launch.",
                       {{"type", accelerator.type.model}, {"devices", std::to_string(accelerator.count)}},
                       snapshot.IsBlocked(failure.first, now) ? 1.0 : 0.0});
  }
}

}  // namespace plimsoll
