#include "cluster/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <type_traits>

#include "cluster/declared_shapes.h"
#include "cluster/node_pool_shapes.h"
#include "cluster/pool_basics.h"
#include "cluster/tables.h"

namespace plimsoll {

Store::Store(std::shared_ptr<const Policy> policy, std::shared_ptr<const Catalogs> catalogs, bool watched)
    : next_{.policy = std::move(policy), .catalogs = std::move(catalogs), .watched = watched} {}

void Store::Put(Kind kind, Object object) {
  const uint64_t key = StoreKey(kind, object);
  if (kind == Kind::kPod) return occupancy_.PutPod(key, std::get<Pod>(std::move(object)));
  if (kind == Kind::kNode) return PutNode(key, std::get<Node>(std::move(object)));
  if (auto* workload = std::get_if<Workload>(&object)) {
    // A Deployment stands for its ReplicaSets and a CronJob for its Jobs; old ones are kept by the thousand.
    if (workload->pod.finished || workload->IsOffspring()) return Erase(kind, key);
    templates_.Intern(workload->pod);
  }
  if (const auto* claim = std::get_if<NodeClaim>(&object)) failures_.NoteClaim(*claim, *next_.catalogs);

  // Controllers rewrite the status of these kinds all the time, which must not rebuild their shapes.
  if (!KeepsShapes(next_, kind, object)) Invalidate(kind, key);
  if (kind == Kind::kNodePool) return PutNodePool(key, std::get<NodePool>(std::move(object)));
  PutInTable(next_, kind, std::move(object));
}

void Store::PutNodePool(uint64_t key, NodePool pool) {
  NodePool& kept = next_.node_pools.Edit(key);
  const NodePool old = std::exchange(kept, std::move(pool));
  if (old.name.empty() || old.nodes.class_name != kept.nodes.class_name) InvalidateBorrowers(key);
  if (old.nodes.startup_taints != kept.nodes.startup_taints) RegroupNodes(kept.name);
}

void Store::PutNode(uint64_t key, Node node) {
  if (const InstanceType* type = next_.catalogs->Find(node.labels.Get(label::kInstanceType))) {
    NameAcceleratorByType(*type, node.accelerator);
  }
  const NodeState* old = next_.nodes.Find(key);
  if (old != nullptr && *old->node == node) return;  // A heartbeat.
  live_.Put(key, occupancy_.PutNode(key, std::make_shared<const Node>(std::move(node))), next_);
}

// An empty name stands for every pool.
void Store::RegroupNodes(const std::string& pool) {
  std::vector<std::pair<uint64_t, std::shared_ptr<const Node>>> nodes;
  next_.nodes.ForEachKeyed([&](uint64_t key, const NodeState& state) {
    if (pool.empty() || state.pool == pool) nodes.emplace_back(key, state.node);
  });
  for (auto& [key, node] : nodes) live_.Put(key, occupancy_.PutNode(key, std::move(node)), next_);
}

void Store::Erase(Kind kind, uint64_t key) {
  if (kind == Kind::kPod) return occupancy_.ErasePod(key);
  if (kind == Kind::kNode) {
    live_.Erase(key);
    return occupancy_.EraseNode(key);
  }
  Invalidate(kind, key);
  if (kind == Kind::kNodePool) InvalidateBorrowers(key);
  WithTable(next_, kind, [&](auto& table) { table.Erase(key); });
}

void Store::Retain(Kind kind, std::vector<uint64_t> keys) {
  std::ranges::sort(keys);
  std::vector<uint64_t> gone;
  const auto check = [&](uint64_t key) {
    if (!std::ranges::binary_search(keys, key)) gone.push_back(key);
  };
  const auto check_table = [&]<typename T>(const Table<T>& table) {
    table.ForEachKeyed([&](uint64_t key, [[maybe_unused]] const T& value) {
      if constexpr (std::is_same_v<T, Workload>) {
        if (value.kind != Info(kind).name) return;
      }
      check(key);
    });
  };
  if (kind == Kind::kPod) occupancy_.ForEachPodKey(check);
  if (kind == Kind::kNode) check_table(next_.nodes);
  WithTable(next_, kind, check_table);
  for (const uint64_t key : gone) Erase(kind, key);
}

void Store::Invalidate(Kind kind, uint64_t key) {
  inventory_changed_ |= Info(kind).bounds_verdicts;
  daemons_changed_ |= kind == Kind::kDaemonSet;
  failures_changed_ |= kind == Kind::kEvent || kind == Kind::kNodeClaim;
  if (kind == Kind::kNodePool) launchable_.erase(key);
  if (kind == Kind::kNodeOverlay) launchable_.clear();
  if (kind == Kind::kEc2NodeClass || kind == Kind::kIbmNodeClass) {
    next_.node_pools.ForEachKeyed([&](uint64_t pool_key, const NodePool& pool) {
      if (KeyOf("", pool.nodes.class_name) == key) launchable_.erase(pool_key);
    });
  }
}

// A pool with live nodes lends what they show to the other pools of its class, so it matters when it joins or leaves
// one.
void Store::InvalidateBorrowers(uint64_t pool) {
  if (next_.seen_types.Find(pool) != nullptr) launchable_.clear();
}

void Store::SetSource(Kind kind, Source source) {
  inventory_changed_ |= std::exchange(next_.sources.at(static_cast<size_t>(kind)), source) != source;
}

void Store::SetPolicy(std::shared_ptr<const Policy> policy) {
  next_.policy = std::move(policy);
  RegroupNodes("");
  launchable_.clear();
  inventory_changed_ = daemons_changed_ = true;
}

Inventory::Doubts Store::FindDoubts(const Inventory::Groups& groups) const {
  Inventory::Doubts doubts{.lags = next_.watched};
  const Policy::Inventory declared = next_.policy->inventory;
  if (declared == Policy::Inventory::kPartial) doubts.partial = "the policy says that the inventory is partial";
  if (declared == Policy::Inventory::kAuto) {
    std::string sign = next_.autoscalers.empty() ? live_.ForeignAutoscaler(next_)
                                                 : "cluster-autoscaler may create nodes that Plimsoll cannot see";
    if (next_.SourceOf(Kind::kConfigMap) == Source::kForbidden) sign = "cluster-autoscaler's status cannot be read";
    if (!sign.empty()) doubts.partial = sign + " (declare its pools in the policy, then set inventory: complete)";
  }
  if (groups.empty()) doubts.blind = "the cluster has no nodes, NodePools or declared pools";
  for (const KindInfo& info : AllKinds()) {
    const Source source = next_.SourceOf(info.kind);
    if (!info.bounds_verdicts || (info.kind == Kind::kConfigMap && source == Source::kForbidden)) continue;
    if (source == Source::kLoading || source == Source::kStale || source == Source::kForbidden) {
      doubts.blind = fmt::format("Plimsoll's view of {} is {}", info.plural, Name(source));
      break;
    }
  }
  return doubts;
}

void Store::RebuildInventory() {
  if (daemons_changed_) {
    daemons_ = DaemonsOf(next_);
    for (auto& entry : launchable_) entry.second = entry.second->WithDaemons(daemons_);
    declared_.clear();
    for (const PoolPolicy& pool : next_.policy->pools) {
      if (pool.DeclaresNodes()) declared_.push_back(BuildDeclaredPool(next_, pool, daemons_));
    }
  }
  // Memory seen on one pool's node corrects the estimate for every pool of its class.
  for (const std::string& name : live_.Rebuild(next_, daemons_, daemons_changed_)) {
    if (const NodePool* pool = next_.node_pools.Find(name)) {
      Invalidate(Kind::kEc2NodeClass, KeyOf("", pool->nodes.class_name));
    }
  }
  Inventory::Groups groups = declared_;
  next_.node_pools.ForEachKeyed([&](uint64_t key, const NodePool& pool) {
    std::shared_ptr<const ShapeGroup>& group = launchable_[key];
    if (!group) group = BuildNodePool(next_, pool, daemons_);
    groups.push_back(group);
  });
  live_.AddGroups(groups);
  Inventory::Doubts doubts = FindDoubts(groups);
  next_.inventory = std::make_shared<const Inventory>(std::move(groups), std::move(doubts));
  inventory_changed_ = daemons_changed_ = false;
}

std::shared_ptr<const Snapshot> Store::Publish() {
  if (occupancy_.PlaceholdersChanged()) inventory_changed_ = daemons_changed_ = true;
  if (inventory_changed_ || live_.dirty()) RebuildInventory();
  if (std::exchange(failures_changed_, false)) failures_.Resolve(next_);
  occupancy_.UpdateMix();
  auto published = std::make_shared<const Snapshot>(std::move(next_));
  next_ = *published;
  return published;
}

}  // namespace plimsoll
