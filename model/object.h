// Every Kubernetes object that Plimsoll reads, and where the API serves it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "model/karpenter.h"
#include "model/node.h"
#include "model/pod.h"
#include "model/usage.h"

namespace plimsoll {

// Of an object whose manifest names none.
inline constexpr std::string_view kDefaultNamespace = "default";

struct Namespace {
  std::string name;
  Labels labels;
};

struct Quota {
  std::string ns;
  std::string name;
  Limits requests;      // spec.hard, by resource name: "requests.cpu" and "cpu" are both "cpu".
  bool scoped = false;  // It covers only some of the namespace's pods.
};

// Only its selector matters: the scheduler spreads the pods of a Service by default.
struct ServiceSelector {
  std::string ns;
  std::string name;
  Labels selector;
};

struct DisruptionBudget {
  std::string ns;
  std::string name;
  std::optional<Requirements> selector;
  std::string min_available;  // "2" or "50%"; empty if unset.
  std::string max_unavailable;
  std::optional<int64_t> disruptions_allowed;  // From its status.
};

// cluster-autoscaler's status ConfigMap. Only its existence matters.
struct AutoscalerStatus {
  std::string ns;
  std::string name;
};

using Object =
    std::variant<Pod, Node, Workload, NodePool, NodeClass, NodeOverlay, NodeClaim, LaunchFailure, Namespace, Quota,
                 ServiceSelector, DisruptionBudget, AutoscalerStatus, NodeUsage, PodUsage, NodeMetric, NodeTopology>;

enum class Kind : uint8_t {
  kNode,
  kPod,
  kDaemonSet,
  kDeployment,
  kStatefulSet,
  kReplicaSet,
  kJob,
  kCronJob,
  kNodePool,
  kEc2NodeClass,
  kIbmNodeClass,
  kNodeOverlay,
  kNodeClaim,
  kEvent,
  kNamespace,
  kResourceQuota,
  kService,
  kDisruptionBudget,
  kConfigMap,
  kNodeMetrics,
  kPodMetrics,
  kNodeMetric,
  kNodeTopology,
};

struct KindInfo {
  Kind kind;
  std::string_view name;  // "NodePool"
  std::string_view group;
  std::string_view version;
  std::string_view plural;
  std::string_view field_selector;  // The only objects of the kind that matter.
  bool bounds_verdicts = false;     // Without a current view of it, nothing can be proven never to fit.
  std::string_view only_namespace;  // Empty for all.

  bool IsBuiltIn() const { return group.find('.') == std::string_view::npos; }
  bool IsWatchable() const { return group != "metrics.k8s.io"; }
  std::string ApiVersion() const;
  std::string Path() const;  // "/apis/karpenter.sh/v1/nodepools"
};

std::span<const KindInfo> AllKinds();
const KindInfo& Info(Kind kind);

// Null for a kind that Plimsoll does not read, including a namesake in another API group.
const KindInfo* FindKind(std::string_view group, std::string_view name);

// Identifies an object among those of its kind. The value differs from one run to the next.
uint64_t KeyOf(std::string_view ns, std::string_view name);

}  // namespace plimsoll
