// The cluster at one moment. Immutable once published, so any thread may read it with no lock.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "cluster/job_mix.h"
#include "cluster/table.h"
#include "fit/inventory.h"
#include "model/object.h"
#include "model/prefetch.h"
#include "policy/policy.h"

namespace plimsoll {

// How far Plimsoll's view of one kind can be trusted.
enum class Source : uint8_t {
  kUnread,   // Nobody asked for it.
  kLoading,  // The first list has not finished.
  kCurrent,
  kAbsent,     // The API does not serve it.
  kForbidden,  // RBAC refuses it.
  kStale,      // It was current, and the connection was lost.
};

std::string_view Name(Source source);

struct NodeState {
  std::shared_ptr<const Node> node;
  std::vector<std::shared_ptr<const Pod>> pods;  // Bound and not finished, in no order.
  Resources requested;                           // By those pods.
  std::string pool;                              // Its NodePool, node group or declared pool, else "H100:8" or "cpu".
  uint64_t tiers = 0;                            // Bit n: it belongs to policy.tiers[n].
  double price = 0;                              // Per hour; zero if unknown.

  Resources Free() const { return node->allocatable - requested; }
};

// Calls visit(pod) for each pod on the node, having prefetched them all.
template <typename Visit>
void ForEachPodOn(const NodeState& state, Visit visit) {
  for (const auto& pod : state.pods) Prefetch(pod.get());
  for (const auto& pod : state.pods) {
    Prefetch(pod->labels.bytes().data());
    Prefetch(pod->owner.get());
    Prefetch(pod->spec.get());
  }
  for (const auto& pod : state.pods) visit(*pod);
}

// The sums over the live nodes of one pool.
struct PoolState {
  std::string name;
  int64_t nodes = 0;
  Resources capacity;
  Resources allocatable;
  Resources requested;
};

// The most memory seen on a live node, by instance type.
struct SeenMemory {
  int64_t capacity = 0;
  int64_t allocatable = 0;
  std::string family;

  bool operator==(const SeenMemory&) const = default;
};
using SeenTypes = std::map<std::string, SeenMemory, std::less<>>;

void MergeSeenTypes(const SeenTypes& from, SeenTypes& into);

// How many pods are on each node, by the node's key. Sorted, with no zeros.
using PodsByNode = std::vector<std::pair<uint64_t, int>>;

struct Snapshot {
  std::shared_ptr<const Policy> policy;
  std::shared_ptr<const Catalogs> catalogs;
  std::array<Source, static_cast<size_t>(Kind::kNodeTopology) + 1> sources{};
  bool watched = false;  // Fed by watches, not by files or one round of lists.

  Table<NodeState> nodes;
  Table<Pod> pending;
  Table<Workload> daemon_sets;
  Table<Workload> workloads;  // The other controllers; keyed by StoreKey.
  Table<NodePool> node_pools;
  Table<NodeClass> ec2_classes;
  Table<NodeClass> ibm_classes;
  Table<NodeOverlay> overlays;
  Table<NodeClaim> claims;
  Table<LaunchFailure> launch_failures;
  Table<Namespace> namespaces;
  Table<Quota> quotas;
  Table<ServiceSelector> services;
  Table<DisruptionBudget> budgets;
  Table<AutoscalerStatus> autoscalers;
  Table<NodeUsage> node_usage;
  Table<PodUsage> pod_usage;
  Table<NodeMetric> node_metrics;
  Table<NodeTopology> topologies;

  // Derived from the above.
  Table<PoolState> pools;
  Table<PodsByNode> replicas;   // By ControllerKey. Terminating pods are left out.
  Table<int64_t> placeholders;  // By DaemonSet: its pods of negative priority, which any pod preempts.
  Table<SeenTypes> seen_types;  // By pool name.
  std::shared_ptr<const Inventory> inventory;
  std::shared_ptr<const JobMix> mix;
  std::map<std::string, UnixSeconds, std::less<>> failed_launches;  // By pool identity: the latest failure.

  Source SourceOf(Kind kind) const { return sources.at(static_cast<size_t>(kind)); }
  const NodeClass* ClassOf(const NodePool& pool) const;  // Null if it has not been seen.

  // Whether Karpenter lately failed to launch this pool identity ("H100:8").
  bool IsBlocked(std::string_view identity, UnixSeconds now) const;
};

// What the replicas of one controller have in common; zero for any other pod.
uint64_t ControllerKey(const Pod& pod);

// The key under which a Store holds an object of this kind.
uint64_t StoreKey(Kind kind, std::string_view ns, std::string_view name);
uint64_t StoreKey(Kind kind, const Object& object);

}  // namespace plimsoll
