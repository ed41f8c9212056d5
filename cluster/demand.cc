#include "cluster/demand.h"

#include <algorithm>

#include "fit/requests.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// need = other containers + max(allowance, the named containers present), so no sidecar counts twice.
void AddSidecars(const Policy::Sidecars& sidecars, const Pod& pod, Demand& demand) {
  const PodSpec& spec = *pod.spec;
  if (sidecars.allowance == Resources{} ||
      (!sidecars.namespaces.empty() && !MatchesAnyGlob(sidecars.namespaces, pod.ns))) {
    return;
  }
  const auto is_named = [&](const Container& each) { return sidecars.Covers(each.name); };
  const Resources present = RunningRequests(spec, is_named);
  const Resources missing{.cpu = std::max<int64_t>(sidecars.allowance.cpu - present.cpu, 0),
                          .memory = std::max<int64_t>(sidecars.allowance.memory - present.memory, 0)};
  const Resources without = std::exchange(demand.requests, EffectiveRequests(spec, missing));
  // A large init container or a pod-level request hides the sidecars, and then they are no part of the sum.
  for (const auto field : {&Resources::cpu, &Resources::memory}) {
    if (sidecars.allowance.*field > 0 && demand.requests.*field - without.*field == missing.*field) {
      demand.sidecars.*field = std::min(present.*field + missing.*field, demand.requests.*field);
    }
  }
}

Demand Build(const Snapshot& snapshot, const Pod& pod, bool is_daemon) {
  const Policy& policy = *snapshot.policy;
  Demand demand = Demand::Of(pod);
  demand.foreign_scheduler = !pod.spec->scheduler.empty() && pod.spec->scheduler != policy.scheduling.scheduler_name;
  if (is_daemon) {
    demand.standing = Demand::Standing::kDaemon;
  } else {
    AddSidecars(policy.sidecars, pod, demand);
  }
  std::erase_if(demand.requests.others,
                [&](const auto& each) { return MatchesAnyGlob(policy.ignored_resources, each.first); });
  if (const Tier* tier = NamedTier(policy, pod)) demand.RequireLabels(tier->node_selector);
  if (const std::string_view spelling = AcceleratorTypeLabel(pod); !spelling.empty()) {
    const AcceleratorType type = AcceleratorType::Parse(spelling);
    if (const std::string device = ImpliedDevice(snapshot, pod, type); !device.empty()) demand.requests.Set(device, 1);
    if (demand.WantsDevices()) demand.accelerator = type;
  }
  return demand;
}

}  // namespace

Demand DemandOf(const Snapshot& snapshot, const Workload& workload) {
  return Build(snapshot, workload.pod, workload.IsDaemon());
}
Demand DemandOf(const Snapshot& snapshot, const Pod& pod) { return Build(snapshot, pod, pod.IsDaemon()); }

std::string ImpliedDevice(const Snapshot& snapshot, const Pod& pod, const AcceleratorType& type) {
  const auto gives_count = [](const Container& container) {
    return std::ranges::any_of(container.requests, [](const auto& each) { return IsAcceleratorResource(each.first); });
  };
  if (type.empty() || pod.spec->has_device_claims || std::ranges::any_of(pod.spec->containers, gives_count)) return {};
  for (const Accelerator& offered : snapshot.inventory->accelerators()) {
    if (offered.type.Matches(type) && offered.count > 0) return offered.resource;
  }
  return std::string(UsualResource(type));
}

const Tier* NamedTier(const Policy& policy, const Pod& pod) { return policy.FindTier(pod.labels.Get(label::kTier)); }

bool HasRoomNow(const NodeState& state, const Demand& demand) {
  return Fits(demand.requests, state.node->allocatable, state.requested) && ToleratesAll(demand, state.node->taints);
}

Fit Judge(const Snapshot& snapshot, const Demand& demand, bool find_room) {
  const auto has_room = [&](const Shape& shape) {
    const NodeState& state = *snapshot.nodes.Find(shape.machine->name);
    if (!HasRoomNow(state, demand)) return false;
    // Room that a DaemonSet has yet to take is not room.
    const auto running = std::ranges::count_if(state.pods, [](const auto& pod) { return pod->IsDaemon(); });
    return static_cast<size_t>(running) >= shape.daemons->names.size() || Holds(shape, demand);
  };
  return Assess(*snapshot.inventory, demand, has_room, find_room);
}

bool InTier(const Tier& tier, const Shape& shape) {
  if (tier.node_selector.empty()) return tier.Includes({}, shape.pool->taints);
  return LabelsMatch(Selector(RequireAll(tier.node_selector)), shape);
}

}  // namespace plimsoll
