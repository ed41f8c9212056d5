// Failures that people have reported in public, each of which Plimsoll must prevent or must not cause.
#include <gmock/gmock.h>

#include "tests/unit/admitted.h"

namespace plimsoll {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const auto kDenied = StartsWith("denied never");
const auto kUnknown = StartsWith("allowed unknown");

std::string Pool(const std::string& types, const std::string& node_spec = "", const std::string& labels = "") {
  return NodeClassYaml() + NodePoolYaml("main", OfTypes(types), node_spec, labels);
}

std::string Typed(const std::string& type, const std::string& requests, const std::string& spec = "") {
  return PodYaml("pod", requests, spec, "labels: {plimsoll.dev/accelerator-type: " + type + "}");
}

std::string KarpenterNode(const std::string& type, const std::string& allocatable) {
  return NodeYaml("warm", allocatable, "karpenter.sh/nodepool: main, node.kubernetes.io/instance-type: " + type);
}

TEST(FieldReport, A1MemoryInMillibytes) {
  EXPECT_THAT(Admitted(Pool("m6i.large"), PodYaml("pod", "memory: 512m")),
              AllOf(StartsWith("allowed"), HasSubstr("Did you mean 512Mi?")));
  EXPECT_EQ(Admitted(Pool("m6i.large"), PodYaml("pod", "memory: 1181116006400m")), "allowed later");
}

TEST(FieldReport, A2LabelDroppedFromThePool) {
  const std::string cluster =
      Pool("m6i.large", "", "team: search") + NodePoolYaml("other", OfTypes("m6i.large"), "", "team: ads");
  EXPECT_THAT(Admitted(cluster, PodYaml("pod", "", "nodeSelector: {team: workers}")),
              AllOf(kDenied, HasSubstr("Its values are ads, search.")));
  EXPECT_THAT(Admitted(cluster, PodYaml("pod", "", "nodeSelector: {group: gpu}")),
              AllOf(kDenied, HasSubstr("None has the label \"group\"")));
}

TEST(FieldReport, A3SelectorsMatchExactlyButHintAtCase) {
  const std::string node = NodeYaml("n", "cpu: 8, memory: 32Gi", "accelerator: A40");
  EXPECT_THAT(Admitted(node, PodYaml("pod", "", "nodeSelector: {accelerator: a40}")),
              AllOf(kDenied, HasSubstr("Did you mean \"A40\"?")));
  EXPECT_EQ(Admitted(node, PodYaml("pod", "", "nodeSelector: {accelerator: A40}")), "allowed now");
}

TEST(FieldReport, A4LabelsThatAppearAfterBoot) {
  const std::string pod = PodYaml("pod", "nvidia.com/gpu: 1", "nodeSelector: {nvidia.com/gpu.product: NVIDIA-A10G}");
  const std::string warm = NodeYaml("warm", "cpu: 4, memory: 14Gi, nvidia.com/gpu: 1",
                                    "karpenter.sh/nodepool: main, nvidia.com/gpu.product: NVIDIA-A10G");
  const auto hint = AllOf(HasSubstr("cannot scale from zero"), HasSubstr("karpenter.k8s.aws/instance-gpu-name: a10g"));
  EXPECT_THAT(Admitted(Pool("g5.xlarge") + warm, pod), AllOf(StartsWith("allowed now"), hint));
  EXPECT_THAT(Admitted(Pool("g5.xlarge"), pod), AllOf(kUnknown, hint));
  EXPECT_EQ(Admitted(Pool("g5.xlarge", "", "nvidia.com/gpu.product: NVIDIA-A10G"), pod), "allowed later");
  EXPECT_THAT(Admitted(Pool("g4dn.xlarge"), pod), kDenied);
}

TEST(FieldReport, A5AllResourcesOnOneInstance) {
  EXPECT_THAT(Admitted(Pool("g5.xlarge, g5.16xlarge"), Typed("a10g", "nvidia.com/gpu: 2")),
              AllOf(kDenied, HasSubstr("offers at most 1")));
  EXPECT_THAT(Admitted(Pool("g4ad.xlarge"), PodYaml("pod", "nvidia.com/gpu: 1")),
              AllOf(kDenied, HasSubstr("amd.com/gpu")));
  // The 12xlarge has the GPUs and the 16xlarge has the cores.
  EXPECT_THAT(Admitted(Pool("g5.12xlarge, g5.16xlarge"), Typed("a10g", "nvidia.com/gpu: 2, cpu: 60")),
              AllOf(kDenied, HasSubstr("the nearest node")));
}

TEST(FieldReport, A6PrintsTheTolerationToAdd) {
  const std::string custom = Pool("g5.xlarge", "taints: [{key: gpu, value: 'true', effect: NoSchedule}]");
  const std::string toleration = R"({key: gpu, operator: Equal, value: "true", effect: NoSchedule})";
  EXPECT_THAT(Admitted(custom, Typed("a10g", "")), AllOf(kDenied, HasSubstr(toleration)));
  EXPECT_EQ(Admitted(custom, Typed("a10g", "", "tolerations: [" + toleration + "]")), "allowed later");

  const std::string standard = Pool("g5.xlarge", "taints: [{key: nvidia.com/gpu, effect: NoSchedule}]");
  EXPECT_THAT(Admitted(standard, Typed("a10g", "")), kDenied);
  EXPECT_EQ(Admitted(standard, Typed("a10g", ""), "accelerators: {extendedResourceTolerations: true}"),
            "allowed later");
}

TEST(FieldReport, A7DoesNotBlameThePodForAMissingDevicePlugin) {
  EXPECT_THAT(Admitted(NodeYaml("n", "cpu: 8, memory: 32Gi", "nvidia.com/gpu.product: Tesla-T4"), Typed("t4", "")),
              kUnknown);
}

TEST(FieldReport, A8DaemonSetsCountOnlyWhereTheyLand) {
  const std::string pod = PodYaml("pod", "memory: 13Gi");
  const auto with = [](const std::string& spec) { return ControllerYaml("DaemonSet", "memory: 2Gi", spec); };
  EXPECT_THAT(Admitted(Pool("g5.xlarge") + with(""), pod),
              AllOf(kDenied, HasSubstr("offers 12114Mi after DaemonSets")));
  EXPECT_EQ(Admitted(Pool("g5.xlarge") + with("nodeSelector: {kubernetes.io/arch: arm64}"), pod), "allowed later");
  EXPECT_EQ(Admitted(Pool("g5.xlarge") + with("nodeSelector: {karpenter.sh/capacity-type: spot}"), pod),
            "allowed later");
  EXPECT_EQ(Admitted(Pool("g5.xlarge", "taints: [{key: k, effect: NoSchedule}]") + with(""),
                     Typed("a10g", "memory: 13Gi", "tolerations: [{key: k}]")),
            "allowed later");
  EXPECT_EQ(Admitted(Pool("g5.xlarge") + ControllerYaml("DaemonSet", "memory: 8Gi"),
                     ControllerYaml("DaemonSet", "memory: 8Gi")),
            "allowed later");
}

TEST(FieldReport, A9ALiveNodeIsLargerThanTheEstimate) {
  const std::string pod = PodYaml("pod", "memory: 15000Mi");  // The estimate is 14162Mi.
  EXPECT_THAT(Admitted(Pool("g5.xlarge"), pod), kDenied);
  EXPECT_THAT(Admitted(Pool("g5.xlarge") + KarpenterNode("g5.xlarge", "cpu: 4, memory: 15100Mi"), pod),
              AllOf(StartsWith("allowed now"), HasSubstr("offers 15100Mi, but Karpenter estimates 14162Mi"),
                    HasSubstr("vmMemoryOverheadPercent")));
  EXPECT_EQ(Admitted(Pool("g5.xlarge"), pod, "karpenter: {vmMemoryOverheadPercent: 1}"), "allowed later");
}

TEST(FieldReport, A10ALiveNodeIsSmallerThanTheEstimate) {
  const std::string pod = PodYaml("pod", "memory: 14150Mi");
  EXPECT_THAT(Admitted(Pool("g5.xlarge"), pod), AllOf(StartsWith("allowed later"), HasSubstr("memory-near-limit")));
  EXPECT_THAT(Admitted(Pool("g5.xlarge") + KarpenterNode("g5.xlarge", "cpu: 4, memory: 14077Mi"), pod),
              AllOf(kDenied, HasSubstr("at most 14077Mi")));
}

TEST(FieldReport, A11ANativeSidecarAddsItsDevices) {
  const auto with = [](const std::string& restart) {
    return Typed("h100", "nvidia.com/gpu: 8",
                 "schedulerName: volcano, initContainers: [{name: s, resources: {limits: {nvidia.com/gpu: 8}}, " +
                     restart + "}]");
  };
  EXPECT_THAT(Admitted(Pool("p5.48xlarge"), with("restartPolicy: Always")),
              AllOf(kDenied, HasSubstr("needs 16 nvidia.com/gpu")));
  EXPECT_EQ(Admitted(Pool("p5.48xlarge"), with("")), "allowed later");
}

TEST(FieldReport, A12TheRootVolumeIsWhatCounts) {
  const std::string pool = NodePoolYaml("main", OfTypes("g5.xlarge"));
  const std::string pod = PodYaml("pod", "ephemeral-storage: 18Gi");
  EXPECT_THAT(Admitted(NodeClassYaml() + pool, pod),
              AllOf(kDenied, HasSubstr("offers 17Gi"), HasSubstr("blockDeviceMappings")));
  EXPECT_EQ(
      Admitted(NodeClassYaml("blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 100Gi}}]") + pool, pod),
      "allowed later");
  EXPECT_EQ(Admitted(NodeClassYaml("instanceStorePolicy: RAID0") + pool, pod), "allowed later");
}

TEST(FieldReport, A13SharedAndMigNamesAreResourcesOfTheirOwn) {
  const std::string overlay =
      "---\n{kind: NodeOverlay, metadata: {name: o}, spec: {capacity: {nvidia.com/gpu.shared: 4}}}\n";
  const std::string two = PodYaml("pod", "nvidia.com/gpu.shared: 2");
  EXPECT_THAT(Admitted(Pool("g5.xlarge"), two), AllOf(kDenied, HasSubstr("The cluster has nvidia.com/gpu.")));
  EXPECT_EQ(Admitted(Pool("g5.xlarge") + overlay, two), "allowed later");
  EXPECT_THAT(
      Admitted(Pool("g5.xlarge") + overlay, two, "pools: [{name: main, maxPerPod: {nvidia.com/gpu.shared: 1}}]"),
      AllOf(kDenied, HasSubstr("allows at most 1 for one pod")));
  const std::string sliced = NodeYaml("a", "cpu: 8, memory: 32Gi, nvidia.com/mig-1g.5gb: 7") +
                             NodeYaml("b", "cpu: 8, memory: 32Gi, nvidia.com/mig-3g.20gb: 2");
  EXPECT_THAT(Admitted(sliced, PodYaml("pod", "nvidia.com/mig-1g.5gb: 1, nvidia.com/mig-3g.20gb: 1")),
              AllOf(kDenied, HasSubstr("accelerator-mix-unavailable")));
  EXPECT_THAT(Admitted(Pool("p4d.24xlarge", "", "nvidia.com/mig.config: all-1g.5gb"),
                       PodYaml("pod", "nvidia.com/mig-1g.5gb: 1")),
              kUnknown);
}

TEST(FieldReport, A14NoImageForTheArchitecture) {
  const std::string pool = NodePoolYaml("main", OfTypes("g5g.xlarge, g5.xlarge"));
  const std::string pod = PodYaml("pod", "", "nodeSelector: {kubernetes.io/arch: arm64}");
  EXPECT_THAT(
      Admitted(NodeClassYaml("", "amis: [{requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]}]") +
                   pool,
               pod),
      kDenied);
  EXPECT_EQ(Admitted(NodeClassYaml() + pool, pod), "allowed later");
}

TEST(FieldReport, A15ZonesThatReduceToNone) {
  const auto zone = [](const std::string& name) {
    return "{key: topology.kubernetes.io/zone, operator: In, values: [" + name + "]}";
  };
  const auto term = [&](const std::string& name) { return "{matchExpressions: [" + zone(name) + "]}"; };
  const std::string cluster = NodeClassYaml() + NodePoolYaml("main", OfTypes("m6i.large") + ", " + zone("a, b"));
  EXPECT_THAT(Admitted(cluster, PodYaml("pod", "",
                                        "nodeSelector: {topology.kubernetes.io/zone: a}, " + AffinityYaml(term("b")))),
              AllOf(kDenied, HasSubstr("zone=a (nodeSelector) and topology.kubernetes.io/zone=b (affinity)")));
  EXPECT_THAT(Admitted(cluster, PodYaml("pod", "", AffinityYaml(term("c")))),
              AllOf(kDenied, HasSubstr("Its values are a, b.")));
  EXPECT_EQ(Admitted(cluster, PodYaml("pod", "", AffinityYaml(term("c") + ", " + term("b")))), "allowed later");
  EXPECT_EQ(Admitted(cluster, PodYaml("pod", "", "volumes: [{persistentVolumeClaim: {claimName: elsewhere}}]")),
            "allowed later");
}

TEST(FieldReport, A16ZeroGpusEarnTheToleration) {
  EXPECT_THAT(
      Admitted(Pool("g5.xlarge", "taints: [{key: nvidia.com/gpu, effect: NoSchedule}]"),
               PodYaml("pod", "nvidia.com/gpu: 0"),
               "accelerators: {requireType: true, extendedResourceTolerations: true}"),
      AllOf(StartsWith("allowed later"), HasSubstr("warn accelerator-squatting"), Not(HasSubstr("type-missing"))));
}

TEST(FieldReport, B7CapacityThatPlimsollCannotSee) {
  const std::string pod = Typed("h100", "nvidia.com/gpu: 8");
  const std::string small = NodeYaml("n", "cpu: 4, memory: 16Gi");
  const std::string autoscaler =
      "---\n{kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system}}\n";
  EXPECT_THAT(Admitted(small, pod), kDenied);
  EXPECT_EQ(Admitted(small + Pool("p5.48xlarge"), pod), "allowed later");
  EXPECT_THAT(Admitted("", pod), kUnknown);
  EXPECT_THAT(Admitted(small + autoscaler, pod), kUnknown);
  EXPECT_THAT(Admitted(small + autoscaler, pod, "inventory: complete"), kDenied);
  EXPECT_THAT(Admitted(small, pod, "inventory: partial"), kUnknown);
  EXPECT_THAT(Admitted(NodeYaml("n", "cpu: 4, memory: 16Gi", "cloud.google.com/gke-nodepool: default"), pod), kUnknown);
  EXPECT_THAT(Admitted(Pool("p9.96xlarge"), pod), kUnknown);
  EXPECT_THAT(Admitted(NodePoolYaml("no-class", OfTypes("m6i.large")), pod), kUnknown);
  EXPECT_THAT(Admitted(small + "---\n{kind: NodePool, metadata: {name: azure}, spec: {template: {spec: {nodeClassRef: "
                               "{kind: AKSNodeClass}}}}}",
                       pod),
              kUnknown);
  EXPECT_THAT(Admitted(small, PodYaml("pod", "example.com/slices: 1", "schedulerName: slicer")), kUnknown);
  EXPECT_EQ(Admitted(small, pod, "pools: [{name: on-prem, instanceType: p5.48xlarge}]"), "allowed later");
}

}  // namespace
}  // namespace plimsoll
