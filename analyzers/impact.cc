#include "analyzers/impact.h"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <map>
#include <tuple>

#include "analyzers/alike_pods.h"
#include "cluster/demand.h"
#include "cluster/what_if.h"

namespace plimsoll {
namespace {

// A template lacks the tolerations that its pods gain at admission.
Demand DemandOfReplacement(const Snapshot& snapshot, const Pod& pod) {
  Demand demand = DemandOf(snapshot, Unbound(pod));
  if (const Tier* tier = NamedTier(*snapshot.policy, pod)) {
    for (Toleration& each : TolerationsFor(tier->taints)) demand.tolerations.push_back(std::move(each));
  }
  if (snapshot.policy->extended_resource_tolerations) {
    for (const auto& each : demand.requests.others) demand.tolerations.push_back(TolerationFor({.key = each.first}));
  }
  return demand;
}

std::optional<size_t> StrandingChange(std::span<const Snapshot> stages, const Pod& pod) {
  const Demand demand = DemandOfReplacement(stages.front(), pod);
  const auto fits = [&](const Snapshot& stage) { return stage.inventory->FindFit(demand) != nullptr; };
  if (fits(stages.back()) || !fits(stages.front()) ||
      Judge(stages.back(), demand, false).verdict == Verdict::kUnknown) {
    return std::nullopt;
  }
  size_t change = stages.size() - 2;
  while (!fits(stages[change])) --change;
  return change;
}

using NodeShapes = absl::flat_hash_map<std::string_view, const Shape*>;

NodeShapes LiveShapesOf(const Snapshot& snapshot) {
  NodeShapes shapes;
  shapes.reserve(snapshot.nodes.size());
  for (const auto& group : snapshot.inventory->groups()) {
    if (!group->pool().IsLive()) continue;
    for (const Shape& shape : group->shapes()) shapes.emplace(shape.machine->name, &shape);
  }
  return shapes;
}

// Whether the node outlasts the change with room for each of its pods: DaemonSets take no more of it than they did, or
// leave enough for all of the pods together.
bool KeepsItsRoom(const Policy& policy, const NodeState& state, const NodeShapes& today, const NodeShapes& changed) {
  const auto before = today.find(state.node->name);
  const auto after = changed.find(state.node->name);
  if (before == today.end() || after == changed.end()) return false;
  if (!Fits(state.requested, after->second->allocatable)) return false;  // It has lost a resource that they use.
  const DaemonLoad& was = *before->second->daemons;
  const DaemonLoad& is = *after->second->daemons;
  return (Fits(is.requests, was.requests) && Fits(is.critical, was.critical)) ||
         Fits(state.requested + policy.sidecars.allowance, after->second->allocatable, is.requests);
}

// The object that a person would edit. ReplicaSets and Jobs are named after what made them, plus one suffix.
Owner TopOwner(const Snapshot& snapshot, const Pod& pod) {
  const Owner& owner = *pod.owner;
  if (owner.kind.empty()) return {"Pod", pod.name};
  if (owner.kind != "ReplicaSet" && owner.kind != "Job") return owner;
  const bool is_job = owner.kind == "Job";
  if (snapshot.workloads.Find(StoreKey(is_job ? Kind::kJob : Kind::kReplicaSet, pod.ns, owner.name)) != nullptr) {
    return owner;
  }
  const std::string stem = owner.name.substr(0, owner.name.rfind('-'));
  if (const Workload* maker =
          snapshot.workloads.Find(StoreKey(is_job ? Kind::kCronJob : Kind::kDeployment, pod.ns, stem))) {
    return {maker->kind, stem};
  }
  return owner;
}

}  // namespace

std::vector<Stranded> FindStranded(std::span<const Snapshot> stages) {
  const Snapshot& today = stages.front();
  if (today.inventory == stages.back().inventory) return {};
  AlikePods<std::optional<size_t>> alike(*today.policy);
  const auto change_for = [&](const Pod& pod) { return alike.Get(pod, [&] { return StrandingChange(stages, pod); }); };
  std::map<std::tuple<std::string_view, std::string, std::string>, Stranded> found;
  const auto add = [&](const Owner& owner, const Pod& pod, size_t change) -> Stranded& {
    const auto [entry, is_new] = found.try_emplace({pod.ns, owner.name, owner.kind});
    if (is_new || pod.name < entry->second.sample.name) {
      entry->second = {owner.kind, pod.ns, owner.name, entry->second.pods, change, Unbound(pod)};
    }
    return entry->second;
  };
  const auto check_pod = [&](const Pod& pod) {
    if (pod.IsDaemon() || pod.mirror || pod.deleting) return;
    if (const std::optional<size_t> change = change_for(pod)) ++add(TopOwner(today, pod), pod, *change).pods;
  };
  today.pending.ForEach(check_pod);
  const NodeShapes before = LiveShapesOf(today);
  const NodeShapes after = LiveShapesOf(stages.back());
  today.nodes.ForEach([&](const NodeState& state) {
    // Most changes touch few nodes, and a pod on any other has somewhere to run: there.
    const bool stays = KeepsItsRoom(*today.policy, state, before, after);
    if (stays && state.node->taints.empty()) return;
    ForEachPodOn(state, [&](const Pod& pod) {
      if (!stays || !ToleratesNode(pod, *state.node)) check_pod(pod);
    });
  });
  today.workloads.ForEach([&](const Workload& each) {
    if (const std::optional<size_t> change = change_for(each.pod)) add({each.kind, each.pod.name}, each.pod, *change);
  });
  std::vector<Stranded> stranded;
  stranded.reserve(found.size());
  for (auto& entry : found) stranded.push_back(std::move(entry.second));
  return stranded;
}

std::vector<Stranded> FindStranded(const Snapshot& snapshot, Kind kind, Object object) {
  return FindStranded(std::array{snapshot, WhatIf(snapshot, kind, std::move(object))});
}

}  // namespace plimsoll
