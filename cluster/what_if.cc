#include "cluster/what_if.h"

#include <algorithm>

#include "cluster/node_pool_shapes.h"
#include "cluster/pool_basics.h"
#include "cluster/tables.h"

namespace plimsoll {
namespace {

// Copies what only controllers write from the old object.
void InheritStatus(const Snapshot& snapshot, Kind kind, Object& object) {
  if (auto* pool = std::get_if<NodePool>(&object)) {
    const NodePool* old = snapshot.node_pools.Find(pool->name);
    if (old != nullptr && !pool->in_use) pool->in_use = old->in_use;
  }
  auto* node_class = std::get_if<NodeClass>(&object);
  const NodeClass* old = kind == Kind::kEc2NodeClass ? snapshot.ec2_classes.Find(node_class->name) : nullptr;
  if (old == nullptr) return;
  if (node_class->zones.empty()) node_class->zones = old->zones;
  if (node_class->images.empty() && node_class->image_family == old->image_family) node_class->images = old->images;
}

// A node outlives a change of requirements if it meets the new ones. Any other change to the template replaces it.
std::shared_ptr<const ShapeGroup> Undrifted(const std::shared_ptr<const ShapeGroup>& live, const NodePool* old,
                                            const NodePool& pool, std::span<const Daemon> daemons) {
  NodePool::Template but_for_requirements = old != nullptr ? old->nodes : pool.nodes;
  but_for_requirements.requirements = pool.nodes.requirements;
  if (but_for_requirements != pool.nodes) return nullptr;
  const Selector required(pool.nodes.requirements);
  std::vector<Shape> kept;
  std::ranges::copy_if(live->shapes(), std::back_inserter(kept),
                       [&](const Shape& shape) { return LabelsMatch(required, shape); });
  if (kept.empty()) return nullptr;
  const std::shared_ptr<const MachineIndex> index(live, &live->index());
  return std::make_shared<const ShapeGroup>(live->pool(), index, std::move(kept), daemons);
}

}  // namespace

bool ShapesCluster(Kind kind) {
  return kind == Kind::kDaemonSet || (kind >= Kind::kNodePool && kind <= Kind::kNodeOverlay);
}

Snapshot WhatIf(const Snapshot& snapshot, Kind kind, Object object) {
  const uint64_t key = StoreKey(kind, object);
  InheritStatus(snapshot, kind, object);
  const bool same_shapes = KeepsShapes(snapshot, kind, object);
  Snapshot changed = snapshot;
  PutInTable(changed, kind, std::move(object));
  if (same_shapes) return changed;
  const std::vector<Daemon> daemons = DaemonsOf(changed);
  const auto is_rebuilt = [&](const NodePool& pool) {
    if (kind == Kind::kNodePool) return key == KeyOf("", pool.name);
    return kind == Kind::kNodeOverlay ||
           (pool.nodes.class_kind == Info(kind).name && key == KeyOf("", pool.nodes.class_name));
  };

  Inventory::Groups groups;
  changed.node_pools.ForEach([&](const NodePool& pool) {
    if (is_rebuilt(pool)) groups.push_back(BuildNodePool(changed, pool, daemons));
  });
  for (const auto& group : snapshot.inventory->groups()) {
    const Pool& pool = group->pool();
    const NodePool* node_pool = pool.source == Pool::Source::kDeclared ? nullptr : changed.node_pools.Find(pool.name);
    if (node_pool == nullptr || !is_rebuilt(*node_pool) || (pool.IsLive() && kind == Kind::kNodeOverlay)) {
      groups.push_back(kind == Kind::kDaemonSet ? group->WithDaemons(daemons) : group);
    } else if (pool.IsLive() && kind == Kind::kNodePool) {
      if (auto kept = Undrifted(group, snapshot.node_pools.Find(key), *node_pool, daemons)) groups.push_back(kept);
    }
  }
  changed.inventory = std::make_shared<const Inventory>(std::move(groups), snapshot.inventory->doubts());
  return changed;
}

}  // namespace plimsoll
