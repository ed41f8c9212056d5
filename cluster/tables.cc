#include "cluster/tables.h"

namespace plimsoll {

void PutInTable(Snapshot& snapshot, Kind kind, Object object) {
  const uint64_t key = StoreKey(kind, object);
  WithTable(snapshot, kind, [&]<typename T>(Table<T>& table) { table.Edit(key) = std::get<T>(std::move(object)); });
}

bool KeepsShapes(const Snapshot& snapshot, Kind kind, const Object& object) {
  const uint64_t key = StoreKey(kind, object);
  if (const auto* pool = std::get_if<NodePool>(&object)) {
    const NodePool* old = snapshot.node_pools.Find(key);
    return old != nullptr && old->nodes == pool->nodes;
  }
  if (const auto* node_class = std::get_if<NodeClass>(&object)) {
    const NodeClass* old = (kind == Kind::kEc2NodeClass ? snapshot.ec2_classes : snapshot.ibm_classes).Find(key);
    return old != nullptr && *old == *node_class;
  }
  if (const auto* overlay = std::get_if<NodeOverlay>(&object)) {
    const NodeOverlay* old = snapshot.overlays.Find(key);
    return old != nullptr && *old == *overlay;
  }
  const Workload* old = kind == Kind::kDaemonSet ? snapshot.daemon_sets.Find(key) : nullptr;
  if (old == nullptr) return false;
  const Pod& pod = std::get<Workload>(object).pod;
  return *old->pod.spec == *pod.spec && *old->pod.placement == *pod.placement && old->pod.deleting == pod.deleting;
}

}  // namespace plimsoll
