#include "cluster/occupancy.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>

#include "cluster/interner.h"
#include "fit/requests.h"

namespace plimsoll {
namespace {

constexpr auto kPoolLabels = std::to_array<std::string_view>(
    {label::kNodePool, label::kPool, "eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name",
     "cloud.google.com/gke-nodepool", "kubernetes.azure.com/agentpool", "ibm-cloud.kubernetes.io/worker-pool-name"});

std::string PoolOf(const Node& node, const Policy& policy) {
  if (const auto name = node.labels.Find(label::kNodePool)) return std::string(*name);
  for (const PoolPolicy& declared : policy.pools) {
    if (!declared.labels.empty() && node.labels.Contains(declared.labels)) return declared.name;
  }
  for (const std::string_view key : kPoolLabels) {
    if (const auto name = node.labels.Find(key)) return std::string(*name);
  }
  return node.accelerator.Present() ? PoolIdentity(node.accelerator) : "cpu";
}

double PriceOf(const NodeState& state, const Snapshot& snapshot) {
  const PoolPolicy* declared = snapshot.policy->FindPool(state.pool);
  if (declared != nullptr && declared->price > 0) return declared->price;
  const InstanceType* type = snapshot.catalogs->Find(state.node->labels.Get(label::kInstanceType));
  return type != nullptr ? type->spec.price : 0;
}

void Add(Resources& sum, const Resources& amount, int sign) { sum = sign > 0 ? sum + amount : sum - amount; }

}  // namespace

struct Occupancy::Books {
  struct Bound {
    uint64_t node_key;
    const Pod* pod;
  };

  absl::flat_hash_map<uint64_t, Bound> bound;
  absl::flat_hash_map<uint64_t, NodeState> awaited;  // Pods whose node has not been seen, by node.
  PodInterner interner;
  JobCounter jobs;
};

Occupancy::Occupancy(Snapshot& snapshot) : snapshot_(snapshot), books_(std::make_unique<Books>()) {}
Occupancy::~Occupancy() = default;

Resources Occupancy::Count(const Pod& pod, int sign) {
  Resources requests = EffectiveRequests(*pod.spec);
  books_->jobs.Add(pod, requests, sign);
  if (pod.IsDaemon() && pod.spec->priority < 0) CountPlaceholder(pod, sign);
  if (pod.IsReplica() && !pod.node.empty() && !pod.deleting) CountReplica(pod, sign);
  return requests;
}

void Occupancy::CountPlaceholder(const Pod& pod, int sign) {
  const uint64_t key = KeyOf(pod.ns, pod.owner->name);
  const int64_t pods = snapshot_.placeholders.Edit(key) += sign;
  if (pods == 0) snapshot_.placeholders.Erase(key);
  placeholders_changed_ |= pods == (sign > 0 ? 1 : 0);
}

void Occupancy::CountReplica(const Pod& pod, int sign) {
  const uint64_t key = ControllerKey(pod);
  const uint64_t node = KeyOf("", pod.node);
  PodsByNode& counts = snapshot_.replicas.Edit(key);
  auto entry = std::ranges::lower_bound(counts, std::pair(node, 0));
  if (entry == counts.end() || entry->first != node) entry = counts.emplace(entry, node, 0);
  if ((entry->second += sign) == 0) counts.erase(entry);
  if (counts.empty()) snapshot_.replicas.Erase(key);
}

void Occupancy::Tally(const NodeState& state, int sign) {
  const uint64_t key = KeyOf("", state.pool);
  PoolState& pool = snapshot_.pools.Edit(key);
  pool.name = state.pool;
  pool.nodes += sign;
  Add(pool.capacity, state.node->capacity, sign);
  Add(pool.allocatable, state.node->allocatable, sign);
  Add(pool.requested, state.requested, sign);
  if (pool.nodes == 0) snapshot_.pools.Erase(key);
}

void Occupancy::Charge(uint64_t node_key, const std::function<void(NodeState&)>& edit) {
  if (snapshot_.nodes.Find(node_key) == nullptr) {
    NodeState& state = books_->awaited[node_key];
    edit(state);
    if (state.pods.empty()) books_->awaited.erase(node_key);
    return;
  }
  NodeState& state = snapshot_.nodes.Edit(node_key);
  Resources& pool_requested = snapshot_.pools.Edit(KeyOf("", state.pool)).requested;
  pool_requested -= state.requested;
  edit(state);
  pool_requested += state.requested;
}

void Occupancy::PutPod(uint64_t key, Pod pod) {
  books_->interner.Intern(pod);
  // Most events, and nearly all of a relist, change nothing that is kept.
  const auto bound = books_->bound.find(key);
  if (bound != books_->bound.end() && *bound->second.pod == pod) return;
  ErasePod(key);
  if (pod.finished) return;
  const Resources requests = Count(pod, 1);
  if (pod.node.empty()) {
    snapshot_.pending.Edit(key) = std::move(pod);
    return;
  }
  const uint64_t node_key = KeyOf("", pod.node);
  Charge(node_key, [&](NodeState& state) {
    state.requested += requests;
    books_->bound[key] = {node_key, state.pods.emplace_back(std::make_shared<const Pod>(std::move(pod))).get()};
  });
}

void Occupancy::ErasePod(uint64_t key) {
  if (const Pod* pod = snapshot_.pending.Find(key)) {
    Count(*pod, -1);
    snapshot_.pending.Erase(key);
  }
  const auto bound = books_->bound.extract(key);
  if (bound.empty()) return;
  Charge(bound.mapped().node_key, [&](NodeState& state) {
    state.requested -= Count(*bound.mapped().pod, -1);
    std::erase_if(state.pods, [&](const auto& each) { return each.get() == bound.mapped().pod; });
  });
}

void Occupancy::ForEachPodKey(const std::function<void(uint64_t)>& visit) const {
  for (const auto& entry : books_->bound) visit(entry.first);
  snapshot_.pending.ForEachKeyed([&](uint64_t key, const Pod& /*pod*/) { visit(key); });
}

const NodeState& Occupancy::PutNode(uint64_t key, std::shared_ptr<const Node> node) {
  NodeState& state = snapshot_.nodes.Edit(key);
  if (state.node) Tally(state, -1);
  if (auto waiting = books_->awaited.extract(key); !waiting.empty()) state = std::move(waiting.mapped());
  const Policy& policy = *snapshot_.policy;
  state.node = std::move(node);
  state.pool = PoolOf(*state.node, policy);
  state.price = PriceOf(state, snapshot_);
  state.tiers = 0;
  for (size_t i = 0; i < policy.tiers.size(); ++i) {
    if (policy.tiers[i].Includes(state.node->labels, state.node->taints)) state.tiers |= uint64_t{1} << i;
  }
  Tally(state, 1);
  return state;
}

void Occupancy::EraseNode(uint64_t key) {
  const NodeState* state = snapshot_.nodes.Find(key);
  if (state == nullptr) return;
  Tally(*state, -1);
  if (!state->pods.empty()) books_->awaited[key] = {.pods = state->pods, .requested = state->requested};
  snapshot_.nodes.Erase(key);
}

void Occupancy::UpdateMix() {
  // A busy cluster publishes a hundred times a second, and ranking every class each time would be most of that cost.
  const bool due = books_->jobs.Drifted(snapshot_.watched ? 0.01 : 0);
  if (due || !snapshot_.mix) snapshot_.mix = std::make_shared<const JobMix>(books_->jobs.Mix());
}

}  // namespace plimsoll
