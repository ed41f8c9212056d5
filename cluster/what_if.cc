#include "cluster/what_if.h"

#include "cluster/node_pool_shapes.h"
#include "cluster/pool_basics.h"
#include "cluster/tables.h"

namespace plimsoll {

bool ShapesCluster(Kind kind) {
  return kind == Kind::kDaemonSet || (kind >= Kind::kNodePool && kind <= Kind::kNodeOverlay);
}

Snapshot WhatIf(const Snapshot& snapshot, Kind kind, Object object) {
  const uint64_t key = StoreKey(kind, object);
  Snapshot changed = snapshot;
  PutInTable(changed, kind, std::move(object));
  const std::vector<Daemon> daemons = DaemonsOf(changed);
  const auto is_rebuilt = [&](const NodePool& pool) {
    return kind == Kind::kNodeOverlay ||
           (kind != Kind::kDaemonSet && key == KeyOf("", kind == Kind::kNodePool ? pool.name : pool.nodes.class_name));
  };

  Inventory::Groups groups;
  changed.node_pools.ForEach([&](const NodePool& pool) {
    if (is_rebuilt(pool)) groups.push_back(BuildNodePool(changed, pool, daemons));
  });
  for (const auto& group : snapshot.inventory->groups()) {
    const Pool& pool = group->pool();
    const NodePool* node_pool = pool.source == Pool::Source::kDeclared ? nullptr : changed.node_pools.Find(pool.name);
    if (node_pool != nullptr && is_rebuilt(*node_pool) && !(pool.IsLive() && kind == Kind::kNodeOverlay)) continue;
    groups.push_back(kind == Kind::kDaemonSet ? group->WithDaemons(daemons) : group);
  }
  changed.inventory = std::make_shared<const Inventory>(std::move(groups), snapshot.inventory->doubts());
  return changed;
}

}  // namespace plimsoll
