#include "codec/sanitise.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "codec/documents.h"
#include "codec/json.h"

namespace plimsoll {
namespace {

// The allow-list, by kind. A field with no value is kept whole; a map names what to keep of the field or, in a list, of
// each item. A decoder that comes to read another field needs it here too and, for a pod, in
// codec/protobuf_schemas.cc.
constexpr std::string_view kAllowList = R"(
any: &any
  metadata: &metadata
    {name, generateName, namespace, uid, creationTimestamp, deletionTimestamp, labels,
     ownerReferences: {kind, name, controller},
     annotations: {karpenter.sh/do-not-disrupt, kubernetes.io/config.mirror, node.koordinator.sh/reservation,
                   node.koordinator.sh/cpu-normalization-ratio, scheduling.koordinator.sh/resource-status}}
condition: &condition {type, status, reason, lastTransitionTime}
container: &container {name, restartPolicy, resources: {requests, limits}}
held: &held {name, resources: {requests}, allocatedResources}
template: &template
  metadata: *metadata
  spec: &pod
    {nodeName, schedulerName, priority, priorityClassName, nodeSelector, affinity, tolerations,
     topologySpreadConstraints, initContainers: *container, containers: *container, resources: {requests, limits},
     overhead, resourceClaims: {name}, schedulingGates: {name}, volumes: {persistentVolumeClaim: {}, ephemeral: {}}}
kubelet: &kubelet {maxPods, podsPerCore, kubeReserved, systemReserved, evictionHard}

Node: {<<: *any, spec: {taints, unschedulable}, status: {capacity, allocatable, conditions: *condition}}
Pod:
  <<: *any
  spec: *pod
  status: {phase, conditions: *condition, initContainerStatuses: *held, containerStatuses: *held}
DaemonSet: &controller {<<: *any, spec: {replicas, template: *template}}
Deployment: *controller
StatefulSet: *controller
ReplicaSet: *controller
Job: {<<: *any, spec: &job {suspend, parallelism, completions, template: *template}, status: {conditions: *condition}}
CronJob: {<<: *any, spec: {suspend, jobTemplate: {spec: *job}}}
NodePool:
  <<: *any
  spec:
    {limits, weight, replicas,
     template: {metadata: {labels}, spec: {requirements, taints, startupTaints, nodeClassRef: {kind, name}}}}
  status: {resources, conditions: *condition}
EC2NodeClass:
  <<: *any
  spec:
    {amiFamily, amiSelectorTerms: {alias}, blockDeviceMappings: {deviceName, rootVolume, ebs: {volumeSize}},
     instanceStorePolicy, kubelet: *kubelet}
  status: {amis: {requirements}, subnets: {zone}}
IBMNodeClass: {<<: *any, spec: {zone, instanceProfile, instanceRequirements, kubelet: *kubelet}}
NodeOverlay: {<<: *any, spec: {requirements, weight, capacity, price, priceAdjustment}}
NodeClaim:
  <<: *any
  spec: {requirements, resources: {requests}}
  status: {capacity, allocatable, nodeName, conditions: *condition}
Event: {<<: *any, reason, involvedObject: {name}, lastTimestamp, eventTime}
Namespace: *any
ResourceQuota: {<<: *any, spec: {hard, scopes, scopeSelector}}
Service: {<<: *any, spec: {selector}}
PodDisruptionBudget:
  <<: *any
  spec: {selector, minAvailable, maxUnavailable}
  status: {disruptionsAllowed, observedGeneration, expectedPods}
ConfigMap: {metadata: {name, namespace}}
NodeMetrics: {metadata: {name}, timestamp, usage}
PodMetrics: {metadata: {name, namespace}, timestamp, containers: {name, usage}}
NodeMetric:
  metadata: {name}
  status:
    updateTime:
    nodeMetric: {nodeUsage: {resources}, systemUsage: {resources}}
    prodReclaimableMetric: {resource: {resources}}
    podsMetric: {namespace, name, priority, podUsage: {resources}}
    hostApplicationMetric: {name, priority, usage: {resources}}
NodeResourceTopology: {metadata: {name}, zones: {name, type, resources: {name, capacity, allocatable}}}
)";

struct Allowed {
  std::string name;
  bool whole = false;
  std::vector<Allowed> fields;

  const Allowed* Find(std::string_view key) const {
    const auto found = std::ranges::find(fields, key, &Allowed::name);
    return found == fields.end() ? nullptr : &*found;
  }
};

Allowed ReadAllowed(std::string_view name, Value value) {
  Allowed allowed{.name = std::string(name), .whole = !value};
  for (const auto& [key, field] : value.Fields()) allowed.fields.push_back(ReadAllowed(key, field));
  return allowed;
}

const Allowed& AllowedOf(Kind kind) {
  static const Allowed all = [] {
    Allowed read;
    ForEachDocument(kAllowList, "the allow-list", [&](Value root) { read = ReadAllowed("", root); });
    return read;
  }();
  return *all.Find(Info(kind).name);
}

void AppendValue(std::string& out, Value value, const Allowed& allowed);

void AppendFields(std::string& out, Value map, const Allowed& allowed) {
  for (const auto& [key, field] : map.Fields()) {
    const Allowed* inner = field ? allowed.Find(key) : nullptr;
    if (inner == nullptr) continue;
    AppendJsonString(NextJsonItem(out), key);
    AppendValue(out += ':', field, *inner);
  }
}

void AppendValue(std::string& out, Value value, const Allowed& allowed) {
  if (allowed.whole) {
    out += value.Json();
  } else if (value.IsList()) {
    out += '[';
    for (const Value item : value.Items()) AppendValue(NextJsonItem(out), item, allowed);
    out += ']';
  } else {
    AppendFields(out += '{', value, allowed);
    out += '}';
  }
}

}  // namespace

std::string Sanitised(Kind kind, Value object) {
  std::string out = fmt::format(R"({{"apiVersion":"{}","kind":"{}")", Info(kind).ApiVersion(), Info(kind).name);
  AppendFields(out, object, AllowedOf(kind));
  return out += '}';
}

}  // namespace plimsoll
