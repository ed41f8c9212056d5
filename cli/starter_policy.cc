#include "cli/starter_policy.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/output.h"
#include "cluster/demand.h"
#include "webhook/admission.h"

namespace plimsoll {
namespace {

using NamesByKey = std::map<std::string, std::set<std::string>>;

bool HasShapeIn(const Tier& tier, const ShapeGroup& group) {
  return std::ranges::any_of(group.shapes(), [&](const Shape& shape) { return InTier(tier, shape); });
}

// A tier for each value of the tier label, with the taints that all of its pools share.
std::vector<Tier> LabelledTiers(const Inventory& inventory) {
  std::vector<Tier> tiers;
  for (const std::string& name : inventory.LabelValues(label::kTier)) {
    if (name.empty()) continue;
    Tier& tier = tiers.emplace_back(Tier{.name = name, .node_selector = {{label::kTier, name}}});
    bool first = true;
    for (const auto& group : inventory.groups()) {
      if (!HasShapeIn(tier, *group)) continue;
      const std::vector<Taint>& taints = group->pool().taints;
      if (std::exchange(first, false)) tier.taints = taints;
      std::erase_if(tier.taints, [&](const Taint& each) { return std::ranges::find(taints, each) == taints.end(); });
    }
  }
  return tiers;
}

bool IsForTheSystem(const Taint& taint) {
  return taint.key.starts_with("node-role.kubernetes.io/") || taint.key == "CriticalAddonsOnly";
}

// nvidia.com/gpu=present gives "gpu", and dedicated=batch gives "batch".
std::string NameAfter(const Taint& taint, const Policy& policy) {
  const bool says_more = !taint.value.empty() && taint.value != "true" && taint.value != "present";
  const std::string stem = says_more ? taint.value : taint.key.substr(taint.key.rfind('/') + 1);
  std::string name = stem;
  for (int number = 2; policy.FindTier(name) != nullptr; ++number) name = fmt::format("{:.59}-{}", stem, number);
  return name;
}

// Pools that no tier covers yet become one tier for each set of taints.
void AddTaintedTiers(const Inventory& inventory, Policy& policy) {
  for (const auto& group : inventory.groups()) {
    const std::vector<Taint>& taints = group->pool().taints;
    const auto covers = [&](const Tier& tier) { return HasShapeIn(tier, *group); };
    if (taints.empty() || group->shapes().empty() || std::ranges::any_of(taints, IsForTheSystem) ||
        std::ranges::any_of(policy.tiers, covers)) {
      continue;
    }
    policy.tiers.push_back({.name = NameAfter(taints[0], policy), .taints = taints});
  }
}

// What admission would see if everything in the cluster were created again; of replicas, only one.
std::vector<Workload> DistinctWorkloads(const Snapshot& cluster) {
  std::vector<Workload> workloads;
  absl::flat_hash_set<std::tuple<std::string, Labels, const PodSpec*, const Placement*>> seen;
  const auto add_pod = [&](const Pod& pod) {
    if (pod.IsDaemon() || pod.mirror || !seen.emplace(pod.ns, pod.labels, pod.spec.get(), pod.placement.get()).second) {
      return;
    }
    workloads.emplace_back(Workload{.kind = "Pod", .pod = pod}).pod.node.clear();
  };
  cluster.pending.ForEach(add_pod);
  cluster.nodes.ForEach([&](const NodeState& state) {
    for (const auto& pod : state.pods) add_pod(*pod);
  });
  for (const Table<Workload>* table : {&cluster.workloads, &cluster.daemon_sets}) {
    table->ForEach([&](const Workload& each) { workloads.push_back(each); });
  }
  return workloads;
}

// The namespaces in which each rule would deny something.
NamesByKey Denials(Snapshot cluster, Policy policy, const std::vector<Workload>& workloads) {
  cluster.policy = std::make_shared<const Policy>(std::move(policy));
  NamesByKey denials;
  for (const Workload& workload : workloads) {
    const Admission admission = Admit(cluster, workload, {.find_room = false});
    for (const Finding& finding : admission.decision.findings) {
      if (finding.action == Action::kEnforce) denials[std::string(finding.rule)].insert(workload.pod.ns);
    }
  }
  return denials;
}

// The namespaces that have a pod on the tier's nodes, or that closing the tier would deny something.
std::vector<std::string> UsersOf(size_t index, const Snapshot& cluster, Policy policy,
                                 const std::vector<Workload>& workloads) {
  const Tier tier = policy.tiers[index];
  policy.tiers[index].namespaces = {"(nobody)"};
  std::set<std::string> users = Denials(cluster, std::move(policy), workloads)[std::string(kTierForbiddenRule)];
  cluster.nodes.ForEach([&](const NodeState& state) {
    if (!tier.Includes(state.node->labels, state.node->taints)) return;
    for (const auto& pod : state.pods) {
      if (!pod->IsDaemon() && !pod->mirror) users.insert(pod->ns);
    }
  });
  return {users.begin(), users.end()};
}

Json ToJson(const Tier& tier) {
  Json out = {{"name", tier.name}};
  for (const auto& [key, value] : tier.node_selector.Entries()) out["nodeSelector"][std::string(key)] = value;
  for (const Taint& taint : tier.taints) {
    Json& entry = out["taints"].emplace_back(Json{{"key", taint.key}});
    if (!taint.value.empty()) entry["value"] = taint.value;
    entry["effect"] = Name(taint.effect);
  }
  if (!tier.namespaces.empty()) out["namespaces"] = tier.namespaces;
  return out;
}

}  // namespace

std::string StarterPolicy(const Snapshot& cluster) {
  Policy open{.tiers = LabelledTiers(*cluster.inventory)};
  AddTaintedTiers(*cluster.inventory, open);
  if (open.tiers.size() > Policy::kMaxTiers) open.tiers.resize(Policy::kMaxTiers);

  const std::vector<Workload> workloads = DistinctWorkloads(cluster);
  Policy policy = open;
  Json out = {{"apiVersion", "plimsoll.dev/v1"}, {"kind", "Policy"}, {"mode", "warn"}, {"tiers", Json::array()}};
  Json names = Json::array();
  for (size_t i = 0; i < policy.tiers.size(); ++i) {
    Tier& tier = policy.tiers[i];
    if (!tier.taints.empty()) tier.namespaces = UsersOf(i, cluster, open, workloads);
    out["tiers"].push_back(ToJson(tier));
    names.push_back(tier.name);
  }
  out["analysis"]["requiredTiers"] = names;
  for (const auto& [rule, namespaces] : Denials(cluster, policy, workloads)) {
    out["exemptions"].push_back({{"namespace", namespaces},
                                 {"rules", Json::array({rule})},
                                 {"reason", "Already in the cluster when this policy was written"}});
  }
  return out.dump();
}

}  // namespace plimsoll
