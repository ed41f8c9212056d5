#include "model/taint.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/text.h"

namespace plimsoll {
namespace {

constexpr std::array<std::string_view, 4> kEffectNames = {"", "NoSchedule", "PreferNoSchedule", "NoExecute"};

constexpr std::array<std::string_view, 22> kPassingPrefixes = {
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/unreachable",
    "node.kubernetes.io/unschedulable",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/disk-pressure",
    "node.kubernetes.io/pid-pressure",
    "node.kubernetes.io/network-unavailable",
    "node.kubernetes.io/out-of-service",
    "node.cloudprovider.kubernetes.io/",
    "node.cluster.x-k8s.io/uninitialized",
    "karpenter.sh/unregistered",
    "karpenter.sh/disrupt",
    "ToBeDeletedByClusterAutoscaler",
    "DeletionCandidateOfClusterAutoscaler",
    "startup-taint.cluster-autoscaler.kubernetes.io/",
    "status-taint.cluster-autoscaler.kubernetes.io/",
    "ignore-taint.cluster-autoscaler.kubernetes.io/",
    "readiness.k8s.io/",
    "aws-node-termination-handler/",
    "cloud.google.com/impending-node-termination",
    "cni.istio.io/not-ready",
    "weave.works/kured-",
};

bool Matches(const Toleration& toleration, const Taint& taint) {
  if (toleration.effect != Effect::kAny && toleration.effect != taint.effect) return false;
  if (!toleration.key.empty() && toleration.key != taint.key) return false;
  if (toleration.op == Operator::kExists) return true;
  if (toleration.op == Operator::kIn) return toleration.value == taint.value;
  return ValueSet(toleration.op, {toleration.value}).Allows(taint.value);
}

}  // namespace

std::string_view Name(Effect effect) { return kEffectNames.at(static_cast<size_t>(effect)); }

std::optional<Effect> ParseEffect(std::string_view name) {
  const auto* found = std::ranges::find(kEffectNames, name);
  if (found == kEffectNames.end()) return std::nullopt;
  return static_cast<Effect>(found - kEffectNames.begin());
}

bool Tolerates(const std::vector<Toleration>& tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& each) { return Matches(each, taint); });
}

Toleration TolerationFor(const Taint& taint) {
  return {taint.key, taint.value, taint.value.empty() ? Operator::kExists : Operator::kIn, taint.effect};
}

std::vector<Toleration> TolerationsFor(const std::vector<Taint>& taints) {
  std::vector<Toleration> tolerations;
  tolerations.reserve(taints.size());
  for (const Taint& taint : taints) tolerations.push_back(TolerationFor(taint));
  return tolerations;
}

bool IsPassing(const Taint& taint) {
  // CNI and CSI agents (Cilium, EBS, EFS) share one suffix.
  return taint.key.ends_with("/agent-not-ready") ||
         std::ranges::any_of(kPassingPrefixes, [&](std::string_view prefix) { return taint.key.starts_with(prefix); });
}

std::string Describe(const Taint& taint) {
  return fmt::format("{}{}{}:{}", taint.key, taint.value.empty() ? "" : "=", taint.value, Name(taint.effect));
}

std::string Describe(const Toleration& toleration) {
  std::string text = toleration.key.empty() ? "{" : fmt::format("{{key: {}, ", toleration.key);
  text += fmt::format("operator: {}", toleration.op == Operator::kIn ? "Equal" : Name(toleration.op));
  if (toleration.op != Operator::kExists) text += ", value: " + Quoted(toleration.value);
  if (toleration.effect != Effect::kAny) text += fmt::format(", effect: {}", Name(toleration.effect));
  return text + "}";
}

std::vector<std::string> DescribeEach(const std::vector<Taint>& taints) {
  std::vector<std::string> described;
  described.reserve(taints.size());
  for (const Taint& taint : taints) described.push_back(Describe(taint));
  return described;
}

std::string DescribeTolerationsFor(const std::vector<Taint>& taints) {
  std::string text;
  for (const Taint& taint : taints) text += (text.empty() ? "" : ", ") + Describe(TolerationFor(taint));
  return text;
}

}  // namespace plimsoll
