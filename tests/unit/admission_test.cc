#include <gmock/gmock.h>

#include "codec/json.h"
#include "tests/unit/admitted.h"
#include "webhook/review.h"

namespace plimsoll {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string SmallNode() { return NodeYaml("small", "cpu: 4, memory: 8Gi"); }
std::string TooBig(const std::string& metadata = "") { return PodYaml("pod", "memory: 9Gi", "", metadata); }

TEST(Verdict, NowNeedsRoomOnAnOpenNode) {
  const std::string pod = PodYaml("pod", "cpu: 3");
  EXPECT_EQ(Admitted(SmallNode(), pod), "allowed now");
  EXPECT_EQ(Admitted(SmallNode() + PodYaml("other", "cpu: 2", "nodeName: small"), pod), "allowed later");
  EXPECT_EQ(Admitted(NodeYaml("n", "cpu: 4, memory: 8Gi", "", "unschedulable: true"), pod), "allowed later");
  EXPECT_EQ(Admitted(NodeYaml("n", "cpu: 4, memory: 8Gi", "",
                              "taints: [{key: node.kubernetes.io/not-ready, effect: NoExecute}]"),
                     pod),
            "allowed later");
}

TEST(Verdict, StartupTaintsNeedNoToleration) {
  const std::string taints = "[{key: example.com/warming, effect: NoSchedule}]";
  const std::string node =
      NodeYaml("n", "cpu: 4, memory: 8Gi", "karpenter.sh/nodepool: main, only: here", "taints: " + taints);
  const std::string pool = NodeClassYaml() + NodePoolYaml("main", OfTypes("m6i.large"), "startupTaints: " + taints);
  EXPECT_EQ(Admitted(node + pool, PodYaml("pod", "", "nodeSelector: {only: here}")), "allowed later");
}

TEST(Verdict, APodThatCanPreemptADaemonSetIsNotDenied) {
  const std::string pod = PodYaml("pod", "memory: 7Gi", "priority: 1000");
  EXPECT_THAT(Admitted(SmallNode() + ControllerYaml("DaemonSet", "memory: 2Gi"), PodYaml("pod", "memory: 7Gi")),
              StartsWith("denied"));
  EXPECT_THAT(Admitted(SmallNode() + ControllerYaml("DaemonSet", "memory: 2Gi"), pod), StartsWith("allowed"));
  EXPECT_THAT(
      Admitted(SmallNode() + ControllerYaml("DaemonSet", "memory: 2Gi", "priorityClassName: system-node-critical"),
               pod),
      StartsWith("denied"));
}

TEST(Verdict, ATemplateThatADefaultPriorityCouldMendOnlyWarns) {
  const auto admitted = [](const std::string& daemon_spec, const std::string& requests) {
    return Admitted(SmallNode() + ControllerYaml("DaemonSet", "memory: 2Gi", daemon_spec),
                    ControllerYaml("Deployment", requests));
  };
  EXPECT_THAT(admitted("priorityClassName: low", "memory: 7Gi"),
              AllOf(StartsWith("allowed"), HasSubstr("memory-exceeds-instance")));
  EXPECT_THAT(admitted("priorityClassName: low", "memory: 9Gi"), StartsWith("denied"));
  EXPECT_THAT(admitted("", "memory: 7Gi"), StartsWith("denied"));
}

TEST(Verdict, AStaleViewIsUnknownButThePolicyHolds) {
  Store store(PolicyFrom("tiers: [{name: gpu, nodeSelector: {tier: gpu}, taints: [{key: gpu, effect: NoSchedule}], "
                         "namespaces: [ml]}]"),
              TestCatalogs());
  PutAll(store, SmallNode());
  store.SetSource(Kind::kNodePool, Source::kStale);
  const auto snapshot = store.Publish();
  const auto admitted = [&](const std::string& pod) {
    return Describe(Admit(*snapshot, WorkloadFrom(pod), {}).decision);
  };
  EXPECT_THAT(admitted(TooBig()), AllOf(StartsWith("allowed unknown"), HasSubstr("view of nodepools is stale")));
  EXPECT_THAT(admitted(PodYaml("pod", "", "nodeSelector: {tier: gpu}")),
              StartsWith("denied unknown\nenforce tier-forbidden"));
  EXPECT_THAT(admitted(PodYaml("pod", "", "tolerations: [{operator: Exists}]")),
              StartsWith("denied unknown\nenforce tier-forbidden"));
}

TEST(Verdict, ALabelThatNamesNoModelDoesNotHideOneThatDoes) {
  const std::string node = NodeYaml("n", "cpu: 4, memory: 8Gi, nvidia.com/gpu: 1",
                                    "k8s.amazonaws.com/accelerator: vgpu, nvidia.com/gpu.product: Tesla-T4");
  EXPECT_EQ(Admitted(node, PodYaml("pod", "", "nodeSelector: {k8s.amazonaws.com/accelerator: vgpu}",
                                   "labels: {plimsoll.dev/accelerator-type: t4}")),
            "allowed now");
}

TEST(Tiers, APodIsNotConfinedToOneWhileOtherPoolsMayBeOutOfSight) {
  const std::string cluster = SmallNode() + NodeYaml("big", "cpu: 4, memory: 64Gi", "tier: big");
  const std::string tiers = "tiers: [{name: big, nodeSelector: {tier: big}, namespaces: [other]}]\n";
  EXPECT_EQ(Admitted(cluster, PodYaml("pod", ""), tiers), "allowed now");
  EXPECT_THAT(Admitted(cluster, TooBig(), tiers), StartsWith("denied now\nenforce tier-forbidden"));
  EXPECT_EQ(Admitted(cluster, TooBig(), tiers + "inventory: partial"), "allowed now");
}

TEST(Tiers, ATolerationFromThePodsOwnTierIsNoProofThatItReachesAnother) {
  const std::string taints = "taints: [{key: nvidia.com/gpu, effect: NoSchedule}]";
  const std::string tiers = "tiers: [{name: shared, nodeSelector: {shared: 'yes'}, " + taints +
                            "}, {name: reserved, nodeSelector: {owner: lab}, namespaces: [lab], " + taints + "}]";
  const std::string size = "cpu: 4, memory: 8Gi";
  const std::string pod = PodYaml("pod", "", "", "labels: {plimsoll.dev/tier: shared}");
  EXPECT_THAT(Admitted("", pod, tiers), StartsWith("allowed unknown"));
  EXPECT_EQ(Admitted(NodeYaml("n", size, "shared: 'yes'", taints), pod, tiers), "allowed now");
  EXPECT_THAT(Admitted(NodeYaml("n", size, "shared: 'yes', owner: lab", taints), pod, tiers), StartsWith("denied"));
  EXPECT_THAT(Admitted("", PodYaml("pod", "", "tolerations: [{key: nvidia.com/gpu}]"), tiers), StartsWith("denied"));
}

TEST(Admission, AnyLabelForTheInstanceTypeOrFamilyNamesTheAccelerator) {
  for (const std::string label :
       {"beta.kubernetes.io/instance-type: g5.xlarge", "eks.amazonaws.com/instance-family: g5"}) {
    EXPECT_EQ(Admitted(NodeYaml("n", "cpu: 4, memory: 8Gi, nvidia.com/gpu: 1", label),
                       PodYaml("pod", "nvidia.com/gpu: 1", "nodeSelector: {" + label + "}"),
                       "accelerators: {requireType: true}"),
              "allowed now");
  }
}

TEST(Admission, TheLargestRequestLeavesRoomForTheRuntimesOverhead) {
  const auto sandboxed = [](const std::string& memory) {
    return Admitted(SmallNode(), PodYaml("pod", "memory: " + memory, "overhead: {memory: 192Mi}"),
                    "sidecars: {memory: 1Gi}");
  };
  EXPECT_THAT(sandboxed("7Gi"),
              AllOf(HasSubstr("needs 7Gi + 1Gi sidecars + 192Mi overhead = 8384Mi"), HasSubstr("at most 6976Mi")));
  EXPECT_EQ(sandboxed("6976Mi"), "allowed now");
}

TEST(Admission, TheWebhookAndCheckAgreeOnAMutatedPod) {
  const auto snapshot =
      ClusterFrom(NodeYaml("cpu", "cpu: 4, memory: 8Gi", "disk: ssd") +
                  NodeYaml("gpu", "cpu: 4, memory: 8Gi, nvidia.com/gpu: 1", "nvidia.com/gpu.product: Tesla-T4"));
  const Admission admission = Admit(
      *snapshot,
      WorkloadFrom(PodYaml("pod", "", "nodeSelector: {disk: ssd}", "labels: {plimsoll.dev/accelerator-type: t4}")), {});
  EXPECT_THAT(Describe(admission.decision), HasSubstr("\"t4\" contradicts disk=ssd (nodeSelector)"));
  EXPECT_EQ(Describe(Validate(*snapshot, admission.mutated, {})), Describe(admission.decision));
}

TEST(Verdict, AnIbmClassRulesOutProfilesBelowItsBounds) {
  const std::string cluster =
      "---\n{kind: IBMNodeClass, metadata: {name: vpc}, spec: {instanceRequirements: {minimumCPU: 4, minimumMemory: "
      "16}}}\n"
      "---\n{kind: NodePool, metadata: {name: p}, spec: {template: {spec: {nodeClassRef: {kind: IBMNodeClass, name: "
      "vpc},"
      " requirements: [" +
      OfTypes("cx2-4x8, bx2-4x16") + "]}}}}\n";
  const auto on = [&](const std::string& type) {
    return Admitted(cluster, PodYaml("pod", "", "nodeSelector: {node.kubernetes.io/instance-type: " + type + "}"));
  };
  EXPECT_EQ(on("bx2-4x16"), "allowed later");
  EXPECT_THAT(on("cx2-4x8"), StartsWith("denied never"));
}

TEST(Sidecars, AreNeverCountedTwice) {
  const std::string policy = "sidecars: {memory: 2Gi, containers: [proxy]}";
  const auto with_proxy = [](const std::string& main, const std::string& proxy) {
    return PodYaml(
        "pod", "memory: " + main,
        "initContainers: [{name: proxy, restartPolicy: Always, resources: {requests: {memory: " + proxy + "}}}]");
  };
  EXPECT_THAT(Admitted(SmallNode(), PodYaml("pod", "memory: 7Gi"), policy),
              HasSubstr("needs 7Gi + 2Gi sidecars = 9Gi"));
  EXPECT_EQ(Admitted(SmallNode(), with_proxy("6Gi", "1Gi"), policy), "allowed now");
  EXPECT_THAT(Admitted(SmallNode(), with_proxy("6Gi", "3Gi"), policy),
              AllOf(HasSubstr("6Gi + 3Gi sidecars = 9Gi"), HasSubstr("at most 5Gi")));
  EXPECT_EQ(Admitted(SmallNode(), PodYaml("pod", "", "resources: {requests: {memory: 8Gi}}"), policy), "allowed now");
}

TEST(Templates, AreDeniedOnlyForWhatNothingLaterCanMend) {
  const std::string cluster =
      SmallNode() + NodeYaml("big", "cpu: 4, memory: 64Gi", "size: big", "taints: [{key: k, effect: NoSchedule}]");
  const auto warns = StartsWith("allowed never\nwarn");
  for (const std::string kind : {"Deployment", "StatefulSet", "ReplicaSet", "Job", "DaemonSet"}) {
    EXPECT_THAT(Admitted(cluster, ControllerYaml(kind, "memory: 65Gi")), StartsWith("denied")) << kind;
  }
  EXPECT_THAT(Admitted(cluster, ControllerYaml("Deployment", "memory: 9Gi")), warns);
  EXPECT_THAT(Admitted(cluster, ControllerYaml("Deployment", "", "nodeSelector: {size: big}")), warns);
  EXPECT_THAT(Admitted(cluster, ControllerYaml("Deployment", "", "nodeSelector: {size: huge}")), warns);
  EXPECT_THAT(Admitted(cluster, ControllerYaml("Deployment", "memory: 65Gi", "", "replicas: 0")), warns);
  EXPECT_THAT(Admitted(cluster, ControllerYaml("Job", "memory: 65Gi", "", "suspend: true")), warns);
  EXPECT_THAT(Admitted(cluster, PodYaml("pod", "", "schedulingGates: [{name: queue}], nodeSelector: {size: big}")),
              warns);
  const std::string contradiction =
      "nodeSelector: {size: big}, " + AffinityYaml("{matchExpressions: [{key: size, operator: DoesNotExist}]}");
  EXPECT_THAT(Admitted(cluster, ControllerYaml("Deployment", "", contradiction)), StartsWith("denied"));
}

TEST(Actions, GoFromTheNamespaceToTheRuleToTheMode) {
  const auto action = [](const std::string& policy) {
    return Admitted(SmallNode(), TooBig("namespace: team-a"), policy);
  };
  EXPECT_THAT(action("mode: warn"), StartsWith("allowed never\nwarn "));
  EXPECT_THAT(action("mode: audit\nrules: {memory-exceeds-instance: enforce}"), StartsWith("denied"));
  EXPECT_EQ(action("rules: {memory-exceeds-instance: off}"), "allowed never");
  EXPECT_THAT(action("namespaces: [{match: team-*, mode: audit}]"), StartsWith("allowed never\naudit "));
  EXPECT_THAT(action("namespaces: [{match: other, mode: audit}]"), StartsWith("denied"));
  EXPECT_THAT(action("mode: warn\nnamespaces: [{match: team-a, mode: enforce}]"), StartsWith("denied"));
  EXPECT_THAT(action("namespaces: [{match: team-a, rules: {memory-exceeds-instance: warn}}]"),
              StartsWith("allowed never\nwarn "));
}

TEST(Exemptions, NeedEveryConditionAndExpire) {
  const std::string policy = "exemptions: [{labels: {trusted: 'yes'}, user: 'ops:*', expires: '1970-01-02'}]";
  const std::string pod = TooBig("labels: {trusted: 'yes'}");
  EXPECT_THAT(Admitted(SmallNode(), pod, policy, {"ops:one", 100}), StartsWith("allowed never\naudit "));
  EXPECT_THAT(Admitted(SmallNode(), pod, policy, {"dev:one", 100}), StartsWith("denied"));
  EXPECT_THAT(Admitted(SmallNode(), TooBig(), policy, {"ops:one", 100}), StartsWith("denied"));
  EXPECT_THAT(Admitted(SmallNode(), pod, policy, {"ops:one", 86400}), StartsWith("denied"));
}

TEST(Admission, MirrorAndDaemonSetPodsAlwaysPass) {
  EXPECT_EQ(Admitted(SmallNode(), TooBig("ownerReferences: [{kind: DaemonSet, name: d, controller: true}]")),
            "allowed never");
  EXPECT_EQ(Admitted(SmallNode(),
                     PodYaml("pod", "memory: 9Gi", "nodeName: small", "annotations: {kubernetes.io/config.mirror: x}")),
            "allowed never");
}

TEST(Resize, JudgesOnlyGrowth) {
  const auto snapshot = ClusterFrom(SmallNode());
  const auto resize = [&](const std::string& from, const std::string& to) {
    const auto sized = [](const std::string& memory) {
      return WorkloadFrom(PodYaml("pod", "memory: " + memory, "nodeName: small, nodeSelector: {gone: 'yes'}"));
    };
    return ValidateResize(*snapshot, sized(to), sized(from).pod, {}).Allowed();
  };
  EXPECT_TRUE(resize("1Gi", "8Gi"));
  EXPECT_FALSE(resize("1Gi", "9Gi"));
  EXPECT_TRUE(resize("20Gi", "19Gi"));
}

TEST(Resize, IsNotRefusedOverAResourceThatDidNotGrow) {
  const auto snapshot = ClusterFrom(SmallNode() + ControllerYaml("DaemonSet", "memory: 2Gi"));
  const auto sized = [](const std::string& cpu) {
    return WorkloadFrom(PodYaml("pod", "memory: 7Gi, cpu: " + cpu, "nodeName: small"));
  };
  EXPECT_TRUE(ValidateResize(*snapshot, sized("2"), sized("1").pod, {}).Allowed());
  EXPECT_FALSE(ValidateResize(*snapshot, sized("5"), sized("1").pod, {}).Allowed());
}

constexpr std::string_view kReview = R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{
    "uid":"u\"1","operation":"CREATE","object":{"kind":"Pod","spec":{"nodeSelector":{"a":"b\n\u001b[31m"}}}}})";

TEST(Review, KeepsUsersTextInert) {
  JsonParser parser;
  const std::string reply = ReviewValidate(*ClusterFrom(SmallNode(), "mode: warn"), parser.Parse(kReview), 0).reply;
  const Value response = parser.Parse(reply)["response"];
  EXPECT_EQ(response["uid"].View(), "u\"1");
  EXPECT_THAT(response["warnings"].Texts(), testing::ElementsAre(AllOf(HasSubstr("a=b??[31m"), Not(HasSubstr("\n")))));
}

TEST(Review, AnInternalFailureAllowsAndWarns) {
  JsonParser parser;
  const auto fail = [](const Snapshot&, const Workload&, const Caller&) -> Decision { throw std::bad_alloc(); };
  const ReviewResult result = ReviewValidate(*ClusterFrom(SmallNode()), parser.Parse(kReview), 0, fail);
  EXPECT_EQ(result.failure, "std::bad_alloc");
  const Value response = parser.Parse(result.reply)["response"];
  EXPECT_TRUE(response["allowed"].Bool());
  EXPECT_THAT(response["warnings"].Texts(), testing::ElementsAre(HasSubstr("could not check")));
}

}  // namespace
}  // namespace plimsoll
