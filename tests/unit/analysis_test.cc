#include "webhook/analysis.h"

#include <gmock/gmock.h>

#include "server/analysis_metrics.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using enum Severity;

constexpr UnixSeconds kNow = 1'767'229'200;  // 2026-01-01T01:00:00Z
constexpr const char* kGpuTaint = "taints: [{key: nvidia.com/gpu, effect: NoSchedule}]";
constexpr const char* kGpuTier =
    "tiers: [{name: gpu, nodeSelector: {tier: gpu}, namespaces: [ml], taints: [{key: nvidia.com/gpu, effect: "
    "NoSchedule}]}]\n";

std::vector<Observation> Findings(const std::string& analyzer, const std::string& yaml,
                                  const std::string& policy = "") {
  std::vector<Observation> all = AnalyzeCluster(*ClusterFrom(yaml, policy), {.now = kNow, .only = {analyzer}});
  std::erase_if(all, [&](const Observation& each) { return each.analyzer != analyzer; });
  return all;
}

Observation About(const std::string& subject, const std::vector<Observation>& findings) {
  const auto found = std::ranges::find(findings, subject, &Observation::subject);
  if (found == findings.end()) throw std::runtime_error("no finding about " + subject);
  return *found;
}

template <typename T = int64_t>
T ValueOf(const Observation& seen, const std::string& key) {
  if (seen.Find(key) == nullptr) throw std::runtime_error("no value " + key);
  return std::get<T>(*seen.Find(key));
}

std::string Pool(const std::string& types, const std::string& node_spec = "") {
  return NodeClassYaml() + NodePoolYaml("p", OfTypes(types), node_spec);
}

std::string LimitedPool(const std::string& types, const std::string& limits, const std::string& used) {
  return NodeClassYaml() + "---\n{kind: NodePool, metadata: {name: p}, status: {resources: {" + used +
         "}}, spec: {limits: {" + limits + "}, template: {spec: {nodeClassRef: {name: default}, requirements: [" +
         OfTypes(types) + "]}}}}\n";
}

std::string PoolNode(const std::string& name, const std::string& type, const std::string& size,
                     const std::string& spec = "") {
  return NodeYaml(name, size, "karpenter.sh/nodepool: p, node.kubernetes.io/instance-type: " + type, spec);
}

std::string DaemonSet(const std::string& name, const std::string& spec, const std::string& requests = "") {
  return "---\n{kind: DaemonSet, metadata: {name: " + name +
         "}, spec: {template: {spec: {containers: [{name: c, resources: {requests: {" + requests + "}}}], " + spec +
         "}}}}\n";
}

std::string Claim(const std::string& name, const std::string& requests, const std::string& ready_at = "00:02:00") {
  const auto condition = [](const std::string& type, const std::string& at) {
    return at.empty() ? "" : "{type: " + type + ", status: 'True', lastTransitionTime: '2026-01-01T" + at + "Z'}";
  };
  return "---\n{kind: NodeClaim, metadata: {name: " + name + "}, spec: {resources: {requests: {" + requests +
         "}}}, status: {nodeName: " + name + ", capacity: {cpu: 100, memory: 16Gi}, conditions: [" +
         condition("Launched", "00:00:00") + ", " + condition("Initialized", ready_at) + "]}}\n";
}

TEST(TierMapping, JudgesTaintsByWhatThePoolIsFor) {
  const auto severity = [](const std::string& yaml) {
    return About("NodePool/p", Findings("tier-mapping", yaml)).severity;
  };
  EXPECT_EQ(severity(Pool("g5.xlarge")), kCritical);
  EXPECT_EQ(severity(Pool("inf2.xlarge")), kCritical);
  EXPECT_EQ(severity(Pool("g5.xlarge", "taints: [{key: gpu, effect: PreferNoSchedule}]")), kCritical);
  EXPECT_EQ(severity(Pool("g5.xlarge, m5.large")), kWarning);
  EXPECT_EQ(severity(Pool("g5.xlarge", kGpuTaint)), kOk);
  EXPECT_EQ(severity(Pool("m5.large")), kOk);
}

TEST(TierMapping, ReportsMissingAndMixedTiers) {
  const auto findings =
      Findings("tier-mapping",
               Pool("m5.large") + NodePoolYaml("g", OfTypes("g5.xlarge, m5.large"), kGpuTaint, "tier: gpu"), kGpuTier);
  EXPECT_EQ(About("Tier/compute", findings).severity, kOk);
  EXPECT_THAT(About("Tier/neuron", findings).message, HasSubstr("No pool"));
  EXPECT_THAT(About("Tier/gpu", findings).message, HasSubstr("mixes instance types"));
}

TEST(CapacityUtilization, ThresholdsAreInclusiveAndSettable) {
  const auto severity = [](int used, const std::string& policy = "") {
    return Findings("capacity-utilization", LimitedPool("m5.large", "cpu: 100", "cpu: " + std::to_string(used)), policy)
        .at(0)
        .severity;
  };
  EXPECT_EQ(severity(79), kOk);
  EXPECT_EQ(severity(80), kWarning);
  EXPECT_EQ(severity(90), kCritical);
  EXPECT_EQ(severity(50, "thresholds: {warning: 40, critical: 50}"), kCritical);
  EXPECT_EQ(severity(0, "pools: [{name: p, expectedNodes: 2}]"), kWarning);
}

TEST(CapacityUtilization, CountsWholeNodes) {
  const Observation stuck =
      Findings("capacity-utilization", LimitedPool("g5.12xlarge", "nvidia.com/gpu: 7", "nvidia.com/gpu: 4")).at(0);
  EXPECT_EQ(stuck.severity, kWarning);
  EXPECT_EQ(ValueOf(stuck, "launchableNodes"), 0);
  const Observation mixed =
      Findings("capacity-utilization", LimitedPool("m5.large, m5.4xlarge", "cpu: 50", "cpu: 16")).at(0);
  EXPECT_EQ(ValueOf(mixed, "launchableNodes"), 17);
  EXPECT_EQ(ValueOf(mixed, "launchableLargestNodes"), 2);
}

TEST(MaxWorkloadMemory, TermsAddUpForEveryType) {
  const auto findings =
      Findings("max-workload-memory", Pool("g5.2xlarge, m6g.large") + DaemonSet("agent", "", "memory: 512Mi"),
               "sidecars: {memory: 2574Mi}");
  ASSERT_EQ(findings.size(), 2);
  for (const Observation& each : findings) {
    int64_t left = ValueOf(each, "nominalMiB");
    for (const std::string term :
         {"firmware", "vmOverhead", "kubeReserved", "systemReserved", "eviction", "daemonSets", "sidecars"}) {
      left -= ValueOf(each, term + "MiB");
    }
    EXPECT_EQ(left, ValueOf(each, "maxWorkloadMiB")) << each.message;
  }
  EXPECT_EQ(ValueOf(findings[1], "maxWorkloadMiB"), 26231);
  EXPECT_EQ(Findings("max-workload-memory", Pool("z99.large")).at(0).severity, kWarning);
}

TEST(EstimationAccuracy, JudgesSizeAndReadiness) {
  const auto findings =
      Findings("estimation-accuracy", Claim("fine", "cpu: 1") + Claim("huge", "cpu: 900m") +
                                          Claim("slow", "cpu: 50", "00:20:00") + Claim("stuck", "cpu: 50", "") +
                                          Claim("short", "memory: 15000Mi") + NodeYaml("short", "memory: 14915Mi"));
  EXPECT_EQ(About("NodeClaim/fine", findings).severity, kOk);
  EXPECT_EQ(About("NodeClaim/huge", findings).severity, kWarning);
  EXPECT_EQ(About("NodeClaim/slow", findings).severity, kWarning);
  EXPECT_THAT(About("NodeClaim/stuck", findings).message, HasSubstr("Not ready after 60 minutes"));
  EXPECT_EQ(About("NodeClaim/short", findings).severity, kCritical);
}

TEST(MemoryEstimate, NamesTheSettingInBothDirections) {
  const auto with_node = [](const std::string& type, const std::string& memory) {
    return Findings("memory-estimate", Pool(type) + PoolNode("n", type, "memory: " + memory)).at(0);
  };
  EXPECT_EQ(with_node("g5.2xlarge", "29317Mi").severity, kOk);
  EXPECT_THAT(with_node("g5.2xlarge", "29232Mi").fix, HasSubstr("Raise Karpenter's vmMemoryOverheadPercent"));
  const Observation roomy = with_node("p5.48xlarge", "2040000Mi");
  EXPECT_EQ(roomy.severity, kWarning);
  EXPECT_NEAR(ValueOf<double>(roomy, "observedOverheadPercent"), 2.66, 0.01);
}

TEST(WastedLaunches, NeedsRepeatsAndAPendingPod) {
  const std::string one = Pool("m5.large") + Claim("a", "") + PoolNode("a", "m5.large", "memory: 7Gi");
  const std::string two = one + Claim("b", "") + PoolNode("b", "m5.large", "memory: 7Gi");
  const std::string pending = PodYaml("big", "memory: 7200Mi");
  EXPECT_THAT(Findings("wasted-launches", two + pending).at(0).message,
              HasSubstr("2 launches of m5.large serve no pod"));
  EXPECT_THAT(Findings("wasted-launches", two), IsEmpty());
  EXPECT_THAT(Findings("wasted-launches", one + pending), IsEmpty());
  EXPECT_THAT(Findings("wasted-launches", two + pending + PodYaml("user", "", "nodeName: b")), IsEmpty());
}

TEST(WastedLaunches, FindsAnUndeclaredStartupTaint) {
  const std::string taints = "[{key: example.com/driver, effect: NoSchedule}]";
  const std::string node = PoolNode("a", "m5.large", "cpu: 2", "taints: " + taints);
  EXPECT_THAT(Findings("wasted-launches", Pool("m5.large") + node).at(0).fix, HasSubstr("startupTaints"));
  EXPECT_THAT(Findings("wasted-launches", Pool("m5.large", "startupTaints: " + taints) + node), IsEmpty());
}

TEST(InstanceMatch, NamesOnlyTheRequirementsInConflict) {
  const Observation seen =
      Findings(
          "instance-match",
          NodeClassYaml() + NodePoolYaml("p",
                                         "{key: karpenter.k8s.aws/instance-family, operator: In, values: [p4d]}, {key: "
                                         "kubernetes.io/arch, operator: In, values: [amd64]}, "
                                         "{key: karpenter.k8s.aws/instance-cpu, operator: In, values: ['2', '32']}"))
          .at(0);
  EXPECT_EQ(seen.severity, kCritical);
  EXPECT_THAT(ValueOf<std::vector<std::string>>(seen, "conflict"),
              ElementsAre(HasSubstr("instance-family"), HasSubstr("instance-cpu")));
  EXPECT_EQ(Findings("instance-match", Pool("z99.large")).at(0).severity, kWarning);
}

TEST(AdvertisedDevices, GivesANewNodeTimeAndThenItsCost) {
  const auto joined = [](const std::string& at) {
    return Findings("advertised-devices",
                    "{kind: Node, metadata: {name: n, creationTimestamp: '2026-01-01T" + at +
                        "Z', labels: {node.kubernetes.io/instance-type: g5.xlarge}}, status: {allocatable: {cpu: 4}}}")
        .at(0);
  };
  EXPECT_EQ(joined("00:58:00").severity, kInfo);
  const Observation late = joined("00:13:00");
  EXPECT_EQ(late.severity, kCritical);
  EXPECT_THAT(late.message, HasSubstr("zero nvidia.com/gpu, 47 minutes after it joined, and costs $1.01/h"));
  EXPECT_THAT(Findings("advertised-devices", PoolNode("n", "g5.xlarge", "nvidia.com/gpu: 1")), IsEmpty());
}

TEST(DevicePlugin, MustSelectAndTolerateThePool) {
  const auto with = [](const std::string& daemon) {
    return Findings("device-plugin", Pool("g5.xlarge", "taints: [{key: team, value: a, effect: NoSchedule}]") + daemon)
        .at(0);
  };
  const Observation repelled =
      with(DaemonSet("nvidia-device-plugin", "nodeSelector: {nvidia.com/gpu.deploy.device-plugin: 'true'}"));
  EXPECT_EQ(repelled.severity, kCritical);
  EXPECT_THAT(repelled.fix, HasSubstr("team"));
  EXPECT_EQ(with(DaemonSet("nvidia-device-plugin", "tolerations: [{key: team, operator: Exists}]")).severity, kOk);
  EXPECT_EQ(with(DaemonSet("nvidia-device-plugin", "nodeSelector: {pool: other}")).severity, kWarning);
  EXPECT_EQ(with(DaemonSet("aws-efa-k8s-device-plugin", "")).severity, kInfo);
}

TEST(IdleAccelerators, PricesTheUnrequestedShare) {
  const std::string node = PoolNode("n", "g5.48xlarge", "nvidia.com/gpu: 8");
  const Observation empty = Findings("idle-accelerators", node).at(0);
  const Observation part = Findings("idle-accelerators", node + PodYaml("a", "nvidia.com/gpu: 7", "nodeName: n")).at(0);
  EXPECT_EQ(empty.severity, kWarning);
  EXPECT_EQ(ValueOf(part, "idleDevices"), 1);
  EXPECT_NEAR(ValueOf<double>(part, "hourlyCost"), TestCatalogs()->Find("g5.48xlarge")->spec.price / 8, 1e-4);
  const std::string neuron = PoolNode("n", "inf2.xlarge", "aws.amazon.com/neuron: 1, aws.amazon.com/neuroncore: 2");
  EXPECT_EQ(Findings("idle-accelerators", neuron + PodYaml("a", "aws.amazon.com/neuroncore: 1", "nodeName: n"))
                .at(0)
                .severity,
            kOk);
}

TEST(PendingPods, SaysWhatEachWaitsFor) {
  const std::string owned = "ownerReferences: [{kind: Job, name: j, controller: true}]";
  const auto findings = Findings("pending-pods",
                                 LimitedPool("m5.large, m5.4xlarge", "cpu: 10", "cpu: 0") +
                                     PodYaml("small", "cpu: 1, memory: 6Gi") + PodYaml("limited", "cpu: 8") +
                                     PodYaml("j-1", "cpu: 99", "", owned) + PodYaml("j-2", "cpu: 99", "", owned) +
                                     PodYaml("gated", "cpu: 1", "schedulingGates: [{name: queue}]"),
                                 "mode: audit\nsidecars: {memory: 4Gi}");
  EXPECT_EQ(findings.size(), 4);
  EXPECT_THAT(About("Pod/default/small", findings).message, HasSubstr("can launch m5.large"));
  EXPECT_THAT(About("Pod/default/limited", findings).message, HasSubstr("limits of pool \"p\""));
  EXPECT_THAT(About("Pod/default/gated", findings).message, HasSubstr("gate"));
  EXPECT_THAT(findings[0].message, HasSubstr("cpu-exceeds-instance"));
  EXPECT_EQ(ValueOf(findings[0], "pods"), 2);
}

class PolicyViolations : public testing::Test {
 protected:
  Observation Worst(const std::string& pods, const std::string& policy = kGpuTier) const {
    return Findings("policy-violations", nodes_ + pods, policy).at(0);
  }

  const std::string nodes_ = NodeYaml("cpu", "cpu: 8") + NodeYaml("gpu", "cpu: 8, nvidia.com/gpu: 1",
                                                                  "tier: gpu, nvidia.com/gpu.product: A10G", kGpuTaint);
  const std::string tolerant_ = "nodeName: gpu, tolerations: [{key: nvidia.com/gpu, operator: Exists}]";
};

TEST_F(PolicyViolations, CatchesWhatAdmissionWouldHaveDenied) {
  const std::string intruder = PodYaml("a", "nvidia.com/gpu: 1", tolerant_);
  EXPECT_EQ(Worst(intruder).severity, kCritical);
  EXPECT_THAT(Worst(intruder, std::string(kGpuTier) + "mode: audit").message,
              HasSubstr("in enforce mode by tier-forbidden"));
  EXPECT_THAT(Worst(intruder, "accelerators: {requireType: true}").message, HasSubstr("accelerator-type-missing"));
  EXPECT_THAT(Worst(PodYaml("a", "cpu: 1", "nodeName: gpu")).message, HasSubstr("it set nodeName"));
}

TEST_F(PolicyViolations, CatchesPodsThatWereNotMutated) {
  EXPECT_THAT(Worst(PodYaml("a", "", "nodeName: cpu", "namespace: ml, labels: {plimsoll.dev/tier: gpu}")).message,
              HasSubstr("runs outside it"));
  EXPECT_THAT(
      Worst(PodYaml("a", "", tolerant_, "namespace: ml, labels: {plimsoll.dev/accelerator-type: a10g}")).message,
      HasSubstr("holds no device"));
}

TEST_F(PolicyViolations, DoesNotBlameAPodForItsNode) {
  EXPECT_EQ(Worst(PodYaml("a", "cpu: 8", "nodeName: cpu")).severity, kOk);
  EXPECT_EQ(Worst(PodYaml("a", "nvidia.com/gpu: 1", "nodeName: gpu", "namespace: ml")).severity, kOk);
  const std::string untainted = NodeYaml("open", "cpu: 8", "tier: gpu");
  EXPECT_EQ(Worst(untainted + PodYaml("a", "cpu: 1", "nodeName: open")).severity, kOk);
}

TEST_F(PolicyViolations, TellsExemptReplicasFromTheOthers) {
  const auto findings = Findings(
      "policy-violations", nodes_ + PodYaml("a", "", tolerant_, "labels: {pass: x}") + PodYaml("b", "", tolerant_),
      std::string(kGpuTier) + "exemptions: [{labels: {pass: x}}]");
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].subject, "Pod/default/b");
}

TEST(AnalysisMetrics, SeriesDoNotGrowWithPodsOrPastThePoolLimit) {
  const auto series = [](size_t pools) {
    std::string yaml;
    for (size_t i = 0; i < pools; ++i) {
      const std::string name = "n" + std::to_string(i);
      yaml += NodeYaml(name, "cpu: 1, memory: 1Gi", "plimsoll.dev/pool: " + name) + PodYaml(name, "cpu: 9");
    }
    return AnalysisSamples(*ClusterFrom(yaml), kNow).size();
  };
  EXPECT_LT(series(1), series(kMostPoolsInMetrics));
  EXPECT_EQ(series(kMostPoolsInMetrics), series(2 * kMostPoolsInMetrics));
}

}  // namespace
}  // namespace plimsoll
