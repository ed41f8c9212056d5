#include "model/object.h"

#include <absl/hash/hash.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace plimsoll {
namespace {

// In the order of the enum.
constexpr auto kKinds = std::to_array<KindInfo>({
    {Kind::kNode, "Node", "", "v1", "nodes", "", true},
    {Kind::kPod, "Pod", "", "v1", "pods", "status.phase!=Succeeded,status.phase!=Failed"},
    {Kind::kDaemonSet, "DaemonSet", "apps", "v1", "daemonsets", "", true},
    {Kind::kDeployment, "Deployment", "apps", "v1", "deployments"},
    {Kind::kStatefulSet, "StatefulSet", "apps", "v1", "statefulsets"},
    {Kind::kReplicaSet, "ReplicaSet", "apps", "v1", "replicasets"},
    {Kind::kJob, "Job", "batch", "v1", "jobs"},
    {Kind::kCronJob, "CronJob", "batch", "v1", "cronjobs"},
    {Kind::kNodePool, "NodePool", "karpenter.sh", "v1", "nodepools", "", true},
    {Kind::kEc2NodeClass, "EC2NodeClass", "karpenter.k8s.aws", "v1", "ec2nodeclasses", "", true},
    {Kind::kIbmNodeClass, "IBMNodeClass", "karpenter-ibm.sh", "v1alpha1", "ibmnodeclasses", "", true},
    {Kind::kNodeOverlay, "NodeOverlay", "karpenter.sh", "v1alpha1", "nodeoverlays", "", true},
    {Kind::kNodeClaim, "NodeClaim", "karpenter.sh", "v1", "nodeclaims"},
    // Events about NodeClaims are filed under "default". Naming it spares the API server a pass over every other event.
    {Kind::kEvent, "Event", "", "v1", "events", "reason=InsufficientCapacityError", false, "default"},
    {Kind::kNamespace, "Namespace", "", "v1", "namespaces"},
    {Kind::kResourceQuota, "ResourceQuota", "", "v1", "resourcequotas"},
    {Kind::kService, "Service", "", "v1", "services"},
    {Kind::kDisruptionBudget, "PodDisruptionBudget", "policy", "v1", "poddisruptionbudgets"},
    {Kind::kConfigMap, "ConfigMap", "", "v1", "configmaps", "metadata.name=cluster-autoscaler-status", true},
    {Kind::kNodeMetrics, "NodeMetrics", "metrics.k8s.io", "v1beta1", "nodes"},
    {Kind::kPodMetrics, "PodMetrics", "metrics.k8s.io", "v1beta1", "pods"},
    {Kind::kNodeMetric, "NodeMetric", "slo.koordinator.sh", "v1alpha1", "nodemetrics"},
    {Kind::kNodeTopology, "NodeResourceTopology", "topology.node.k8s.io", "v1alpha1", "noderesourcetopologies"},
});

}  // namespace

std::string KindInfo::ApiVersion() const {
  return group.empty() ? std::string(version) : fmt::format("{}/{}", group, version);
}

std::string KindInfo::Path() const {
  const std::string scope = only_namespace.empty() ? "" : fmt::format("/namespaces/{}", only_namespace);
  return fmt::format("/{}/{}{}/{}", group.empty() ? "api" : "apis", ApiVersion(), scope, plural);
}

std::span<const KindInfo> AllKinds() { return kKinds; }

const KindInfo& Info(Kind kind) { return kKinds.at(static_cast<size_t>(kind)); }

const KindInfo* FindKind(std::string_view group, std::string_view name) {
  const auto* found =
      std::ranges::find_if(kKinds, [&](const KindInfo& each) { return each.name == name && each.group == group; });
  return found == kKinds.end() ? nullptr : found;
}

uint64_t KeyOf(std::string_view ns, std::string_view name) { return absl::HashOf(ns, name); }

}  // namespace plimsoll
