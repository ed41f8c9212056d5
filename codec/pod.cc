#include "codec/pod.h"

#include <fmt/core.h>

#include <algorithm>

#include "codec/fields.h"
#include "codec/placement.h"

namespace plimsoll {
namespace {

constexpr size_t kMaxContainers = 1024;

template <typename Combine>
void MergeList(MilliList& list, Value map, Combine combine) {
  for (const auto& [name, amount] : map.Fields()) {
    int64_t& entry = MilliOf(list, name);
    entry = combine(entry, amount.Amount().milli);
    RefuseTooManyResources(list.size(), map);
  }
}

void Override(MilliList& list, Value map) {
  MergeList(list, map, [](int64_t /*old*/, int64_t given) { return given; });
}

void Raise(MilliList& list, Value map) {
  MergeList(list, map, [](int64_t old, int64_t given) { return std::max(old, given); });
}

Container DecodeContainer(Value item, Container::Role role) {
  Container container{.name = item["name"].Text(), .role = role};
  const Value resources = item["resources"];
  const Value limits = resources["limits"];
  const Value requests = resources["requests"];
  container.requests.reserve(std::min(std::max(limits.Count(), requests.Count()), kMaxResourceNames));
  Override(container.requests, limits);
  Override(container.requests, requests);
  return container;
}

// Statuses come sorted by name or in the order of the spec, so a name is looked up, not a position.
void AddHeld(std::vector<Container>& containers, Value statuses) {
  for (const Value status : statuses.Items()) {
    if (!status["resources"]) continue;
    const auto container = std::ranges::find(containers, status["name"].View(), &Container::name);
    if (container == containers.end() || container->role == Container::Role::kInit) continue;
    MilliList held;
    Raise(held, status["resources"]["requests"]);
    Raise(held, status["allocatedResources"]);
    if (held != container->requests) container->held = std::move(held);
  }
}

// The requests of all containers are summed into one sorted list.
void RefuseTooManyResourcesInAll(const std::vector<Container>& containers, Value spec) {
  size_t entries = 0;
  for (const Container& each : containers) entries += each.requests.size() + each.held.size();
  if (entries <= kMaxResourceNames) return;
  MilliList distinct;
  for (const Container& each : containers) {
    for (const auto& entry : each.requests) MilliOf(distinct, entry.first);
    for (const auto& entry : each.held) MilliOf(distinct, entry.first);
    RefuseTooManyResources(distinct.size(), spec);
  }
}

// A claim in short form: the scheduler makes the ResourceClaim, and no node advertises the resource.
bool ClaimsByClass(const Container& container) {
  return std::ranges::any_of(container.requests, [](const auto& request) {
    return request.first.starts_with("deviceclass.resource.kubernetes.io/") && request.second > 0;
  });
}

PodSpec DecodeSpec(Value spec, Value status) {
  PodSpec decoded;
  decoded.containers.reserve(std::min(spec["initContainers"].Count() + spec["containers"].Count(), kMaxContainers));
  const auto add = [&](Value item, Container::Role role) {
    if (decoded.containers.size() == kMaxContainers) spec.Fail(fmt::format("more than {} containers", kMaxContainers));
    decoded.containers.push_back(DecodeContainer(item, role));
  };
  for (const Value item : spec["initContainers"].Items()) {
    const bool stays = item["restartPolicy"].View() == "Always";
    add(item, stays ? Container::Role::kSidecar : Container::Role::kInit);
  }
  for (const Value item : spec["containers"].Items()) add(item, Container::Role::kApp);
  Override(decoded.pod_requests, spec["resources"]["requests"]);
  Override(decoded.pod_limits, spec["resources"]["limits"]);
  Override(decoded.overhead, spec["overhead"]);

  const std::string_view scheduler = spec["schedulerName"].View();
  if (scheduler != "default-scheduler") decoded.scheduler = scheduler;
  const std::string_view priority_class = spec["priorityClassName"].View();
  decoded.priority = static_cast<int32_t>(spec["priority"].Integer());
  decoded.has_priority_class = !priority_class.empty() && !spec["priority"];
  decoded.system_critical = priority_class == "system-node-critical" || priority_class == "system-cluster-critical";
  decoded.has_device_claims =
      !spec["resourceClaims"].Items().empty() || std::ranges::any_of(decoded.containers, ClaimsByClass);
  decoded.gated = !spec["schedulingGates"].Items().empty();
  for (const Value volume : spec["volumes"].Items()) {
    decoded.has_volume_claims |= volume["persistentVolumeClaim"] || volume["ephemeral"];
  }

  AddHeld(decoded.containers, status["initContainerStatuses"]);
  AddHeld(decoded.containers, status["containerStatuses"]);
  RefuseTooManyResourcesInAll(decoded.containers, spec);
  decoded.resize_infeasible = FindCondition(status, "PodResizePending")["reason"].View() == "Infeasible";
  return decoded;
}

std::shared_ptr<const Owner> DecodeOwner(Value metadata) {
  static const auto none = std::make_shared<const Owner>();
  for (const Value owner : metadata["ownerReferences"].Items()) {
    if (owner["controller"].Bool() || owner["kind"].View() == "DaemonSet") {
      return std::make_shared<const Owner>(Owner{owner["kind"].Text(), owner["name"].Text()});
    }
  }
  return none;
}

// `object` gives the identity, and `pod` the contents; for a Pod they are the same value.
Pod Decode(Value object, Value pod, Value status, std::string_view ns) {
  const Value identity = object["metadata"];
  const Value metadata = pod["metadata"];
  const Value spec = pod.Require("spec");
  const Value annotations = metadata["annotations"];
  const std::string_view phase = status["phase"].View();
  const std::string_view uid = identity["uid"].View();

  Pod decoded{.ns = DecodeNamespace(identity, ns),
              .name = (identity["name"] ? identity["name"] : identity["generateName"]).Text(),
              .node = spec["nodeName"].Text(),
              .labels = DecodeLabels(metadata["labels"]),
              .owner = DecodeOwner(identity),
              .spec = std::make_shared<const PodSpec>(DecodeSpec(spec, status)),
              .uid = uid.empty() ? 0 : KeyOf("", uid),
              .created = identity["creationTimestamp"].Time(),
              .mirror = annotations["kubernetes.io/config.mirror"] && spec["nodeName"],
              .finished = phase == "Succeeded" || phase == "Failed",
              .deleting = static_cast<bool>(identity["deletionTimestamp"]),
              .do_not_disrupt = annotations["karpenter.sh/do-not-disrupt"].View() == "true"};
  decoded.placement = std::make_shared<const Placement>(DecodePlacement(spec, decoded.labels));
  VisitJsonAnnotation(metadata, "scheduling.koordinator.sh/resource-status", [&](Value allocation) {
    for (const Value zone : allocation["numaNodeResources"].Items()) {
      const int64_t number = zone["node"].Integer();
      if (number >= 0 && number < 8) decoded.numa_zones |= 1 << number;
    }
  });
  return decoded;
}

int64_t Replicas(Kind kind, Value object) {
  const Value spec = object["spec"];
  if (kind == Kind::kPod || kind == Kind::kDaemonSet) return 1;
  if (kind != Kind::kJob && kind != Kind::kCronJob) return spec["replicas"].Integer(1);
  const Value job = kind == Kind::kJob ? spec : spec["jobTemplate"]["spec"];
  if (spec["suspend"].Bool() || job["suspend"].Bool()) return 0;
  const int64_t parallelism = job["parallelism"].Integer(1);
  return std::min(parallelism, job["completions"].Integer(parallelism));
}

}  // namespace

Pod DecodePod(Value object) { return Decode(object, object, object["status"], kDefaultNamespace); }

Workload DecodeWorkload(Kind kind, Value object, std::string_view ns) {
  Workload workload{
      .kind = std::string(Info(kind).name),
      .pod = Decode(object, PodTemplateOf(kind, object), kind == Kind::kPod ? object["status"] : Value(), ns),
      .replicas = std::max<int64_t>(Replicas(kind, object), 0)};
  if (kind == Kind::kJob) {
    const auto holds = [&](std::string_view type) {
      return FindCondition(object["status"], type)["status"].View() == "True";
    };
    workload.pod.finished = holds("Complete") || holds("Failed");
  }
  return workload;
}

bool IsWorkload(Kind kind) { return kind >= Kind::kPod && kind <= Kind::kCronJob; }

Value PodTemplateOf(Kind kind, Value object) {
  if (kind == Kind::kPod) return object;
  const Value spec = object.Require("spec");
  return (kind == Kind::kCronJob ? spec.Require("jobTemplate").Require("spec") : spec).Require("template");
}

}  // namespace plimsoll
