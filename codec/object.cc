#include "codec/object.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>

#include "codec/fields.h"
#include "codec/karpenter.h"
#include "codec/pod.h"
#include "codec/usage.h"
#include "model/text.h"

namespace plimsoll {
namespace {

std::string_view GroupOf(std::string_view api_version) {
  const size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? "" : api_version.substr(0, slash);
}

const KindInfo* Identify(std::string_view api_version, std::string_view name) {
  if (api_version.empty()) {
    const auto found = std::ranges::find(AllKinds(), name, &KindInfo::name);
    return found == AllKinds().end() ? nullptr : &*found;
  }
  const std::string_view group = GroupOf(api_version);
  return FindKind(group == "karpenter.ibm.sh" ? "karpenter-ibm.sh" : group, name);  // The provider uses both.
}

// `kind: pod`, or a Deployment of apiVersion v1: the API server would refuse it, and skipping it would pass it.
void RefuseMisnamed(Value object) {
  const std::string api_version = object["apiVersion"].Text();
  const std::string name = object["kind"].Text();
  if (api_version.empty()) return;
  if (name.empty() || !std::ranges::all_of(name, [](char each) { return absl::ascii_isalnum(each) || each == '-'; })) {
    object["kind"].Fail(Quoted(name) + " is not the name of a kind; use plain letters and digits");
  }
  const std::string_view group = GroupOf(api_version);
  for (const KindInfo& info : AllKinds()) {
    // A custom resource of another group may take any name.
    const bool related = group == info.group || (info.IsBuiltIn() && group.find('.') == std::string_view::npos);
    if (!related || !absl::EqualsIgnoreCase(name, std::string(info.name))) continue;
    object["kind"].Fail(fmt::format("there is no {} in apiVersion {}; write kind: {} with apiVersion: {}", Quoted(name),
                                    Quoted(api_version), info.name, info.ApiVersion()));
  }
}

Quota DecodeQuota(Value object) {
  const Value spec = object["spec"];
  Quota quota{.ns = DecodeNamespace(object["metadata"]),
              .name = object["metadata"]["name"].Text(),
              .scoped = !spec["scopes"].Items().empty() || spec["scopeSelector"]};
  constexpr std::string_view kPrefix = "requests.";
  for (const auto& [key, amount] : spec["hard"].Fields()) {
    const bool prefixed = key.starts_with(kPrefix);
    if (!prefixed && key != kCpu && key != kMemory && key != kDisk && key != kPods) continue;
    const std::string name(prefixed ? key.substr(kPrefix.size()) : key);
    const int64_t limit = DecodeAmount(name, amount);
    int64_t& lowest = quota.requests.try_emplace(name, limit).first->second;
    lowest = std::min(lowest, limit);
  }
  return quota;
}

DisruptionBudget DecodeDisruptionBudget(Value object) {
  const Value spec = object["spec"];
  DisruptionBudget budget{.ns = DecodeNamespace(object["metadata"]),
                          .name = object["metadata"]["name"].Text(),
                          .selector = DecodeLabelSelector(spec["selector"]),
                          .min_available = spec["minAvailable"].Text(),
                          .max_unavailable = spec["maxUnavailable"].Text()};
  const Value status = object["status"];
  // A status that no controller has filled in is all zeros.
  if (status["disruptionsAllowed"].Integer() > 0 || status["observedGeneration"] ||
      status["expectedPods"].Integer() > 0) {
    budget.disruptions_allowed = status["disruptionsAllowed"].Integer();
  }
  return budget;
}

std::optional<Object> DecodeLaunchFailure(Value event) {
  if (event["reason"].View() != "InsufficientCapacityError") return std::nullopt;
  const Value metadata = event["metadata"];
  return LaunchFailure{DecodeNamespace(metadata), metadata["name"].Text(), event["involvedObject"]["name"].Text(),
                       event["lastTimestamp"]
                           ? event["lastTimestamp"].Time()
                           : std::max(event["eventTime"].Time(), metadata["creationTimestamp"].Time())};
}

}  // namespace

const KindInfo* KindOf(Value object) { return Identify(object["apiVersion"].View(), object["kind"].View()); }

bool IsManifest(Value document) {
  if (document.IsList()) return !document.Items().empty() && IsManifest(*document.Items().begin());
  return document.IsMap() && document["kind"] && !document["kind"].IsMap() && !document["kind"].IsList();
}

void ForEachObject(Value document, const std::function<void(Kind, Value)>& visit) {
  if (document.IsList()) {
    for (const Value item : document.Items()) ForEachObject(item, visit);
    return;
  }
  if (!document["kind"]) document.Fail("not a Kubernetes object: it has no \"kind\"");
  const std::string_view name = document["kind"].View();
  if (!name.ends_with("List")) {
    const KindInfo* info = KindOf(document);
    return info != nullptr ? visit(info->kind, document) : RefuseMisnamed(document);
  }
  // The items of a typed list, such as a PodList, do not repeat their kind.
  const KindInfo* item_kind = Identify(document["apiVersion"].View(), name.substr(0, name.size() - 4));
  if (item_kind == nullptr && name != "List") return;
  for (const Value item : document["items"].Items()) {
    if (item_kind != nullptr) {
      visit(item_kind->kind, item);
    } else {
      ForEachObject(item, visit);
    }
  }
}

Node DecodeNode(Value object) {
  const Value metadata = object.Require("metadata");
  const Value spec = object["spec"];
  const Value status = object["status"];
  Node node;
  node.name = metadata.Require("name").Text();
  node.labels = DecodeLabels(metadata["labels"]);
  node.capacity = DecodeResources(status["capacity"] ? status["capacity"] : status["allocatable"]);
  node.allocatable = status["allocatable"] ? DecodeResources(status["allocatable"]) : node.capacity;
  node.capacity.RaiseTo(node.allocatable);
  node.accelerator = FindAccelerator(node.labels, node.capacity);
  node.taints = DecodeTaints(spec["taints"]);
  const Taint cordon{"node.kubernetes.io/unschedulable", "", Effect::kNoSchedule};
  if (spec["unschedulable"].Bool() && std::ranges::find(node.taints, cordon) == node.taints.end()) {
    node.taints.push_back(cordon);
  }
  node.created = metadata["creationTimestamp"].Time();
  const Value ready = FindCondition(status, "Ready");
  node.ready = !ready || ready["status"].View() == "True";
  node.deleting = static_cast<bool>(metadata["deletionTimestamp"]);
  node.do_not_disrupt = metadata["annotations"]["karpenter.sh/do-not-disrupt"].View() == "true";
  VisitJsonAnnotation(metadata, "node.koordinator.sh/reservation",
                      [&](Value reservation) { node.reservation = DecodeResources(reservation["resources"]); });
  VisitJsonAnnotation(metadata, "node.koordinator.sh/cpu-normalization-ratio",
                      [&](Value ratio) { node.cpu_normalization = ratio.Number(1); });
  return node;
}

std::optional<Object> DecodeObject(Kind kind, Value object) {
  const Value metadata = object["metadata"];
  switch (kind) {
    case Kind::kNode:
      return DecodeNode(object);
    case Kind::kPod:
      return DecodePod(object);
    case Kind::kDaemonSet:
    case Kind::kDeployment:
    case Kind::kStatefulSet:
    case Kind::kReplicaSet:
    case Kind::kJob:
    case Kind::kCronJob:
      return DecodeWorkload(kind, object);
    case Kind::kNodePool:
      return DecodeNodePool(object);
    case Kind::kEc2NodeClass:
      return DecodeEc2NodeClass(object);
    case Kind::kIbmNodeClass:
      return DecodeIbmNodeClass(object);
    case Kind::kNodeOverlay:
      return DecodeNodeOverlay(object);
    case Kind::kNodeClaim:
      return DecodeNodeClaim(object);
    case Kind::kEvent:
      return DecodeLaunchFailure(object);
    case Kind::kNamespace:
      return Namespace{metadata["name"].Text(), DecodeLabels(metadata["labels"])};
    case Kind::kResourceQuota:
      return DecodeQuota(object);
    case Kind::kService:
      return ServiceSelector{DecodeNamespace(metadata), metadata["name"].Text(),
                             DecodeLabels(object["spec"]["selector"])};
    case Kind::kDisruptionBudget:
      return DecodeDisruptionBudget(object);
    case Kind::kConfigMap:
      if (metadata["name"].View() != "cluster-autoscaler-status") return std::nullopt;
      return AutoscalerStatus{DecodeNamespace(metadata), metadata["name"].Text()};
    case Kind::kNodeMetrics:
      return DecodeNodeUsage(object);
    case Kind::kPodMetrics:
      return DecodePodUsage(object);
    case Kind::kNodeMetric:
      return DecodeNodeMetric(object);
    case Kind::kNodeTopology:
      return DecodeNodeTopology(object);
  }
  return std::nullopt;
}

}  // namespace plimsoll
