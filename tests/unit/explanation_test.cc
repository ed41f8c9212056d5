#include "webhook/explanation.h"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "cluster/demand.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

using testing::Contains;
using testing::IsEmpty;

std::shared_ptr<const Snapshot> Cluster() {
  const std::string taint = "taints: [{key: nvidia.com/gpu, effect: NoSchedule}]";
  return ClusterFrom(
      NodeClassYaml() + NodePoolYaml("cpu", OfTypes("m5.large, m5.4xlarge"), "", "tier: cpu") +
          NodePoolYaml("a10g", OfTypes("g5.xlarge, g5.2xlarge"), taint, "tier: gpu") +
          NodePoolYaml("h100", OfTypes("p5.48xlarge"), taint, "tier: gpu") +
          NodeYaml("rack-1", "cpu: 8, memory: 32Gi", "plimsoll.dev/pool: rack",
                   "taints: [{key: team, value: a, effect: NoSchedule}]") +
          PodYaml("resident", "cpu: 1", "nodeName: rack-1"),
      "accelerators: {requireType: true}\nsidecars: {memory: 2574Mi}\n"
      "tiers: [{name: cpu, nodeSelector: {tier: cpu}}, {name: gpu, nodeSelector: {tier: gpu}, namespaces: [ml], " +
          taint + "}]");
}

PoolExplanation Row(const std::string& pool, const std::string& pod) {
  const Explanation explanation = ExplainWorkload(*Cluster(), WorkloadFrom(pod), {});
  return *std::ranges::find(explanation.pools, pool, &PoolExplanation::pool);
}

TEST(Explain, ShowsTheArithmeticAndTheLargestRequestThatFits) {
  const std::string pod = PodYaml(
      "p", "memory: 30Gi", "", "namespace: ml, labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: a10g}");
  EXPECT_THAT(Row("a10g", pod).reasons, Contains("memory 30Gi + 2574Mi sidecars = 33294Mi > 29317Mi"));
  EXPECT_EQ(DescribeFix(Row("a10g", pod).fix), "Request 26743Mi memory in container \"main\".");
  EXPECT_EQ(DescribeFix(Row("h100", pod).fix), "Set the label plimsoll.dev/accelerator-type: h100.");
  EXPECT_NEAR(Row("h100", pod).hourly_cost, TestCatalogs()->Find("p5.48xlarge")->spec.price / 8, 1e-9);
  EXPECT_THAT(Row("cpu", pod).fix, IsEmpty());
}

TEST(Explain, DoesNotShrinkASidecarThatTheAllowanceWouldMakeUp) {
  const auto cluster = ClusterFrom(NodeYaml("n", "cpu: 4, memory: 8Gi"), "sidecars: {cpu: 3, containers: [proxy]}");
  const std::string pod =
      PodYaml("p", "cpu: 2", "initContainers: [{name: proxy, restartPolicy: Always, resources: {requests: {cpu: 3}}}]");
  EXPECT_EQ(DescribeFix(ExplainWorkload(*cluster, WorkloadFrom(pod), {}).pools.at(0).fix),
            "Request 1 cpu in container \"main\".");
}

TEST(Explain, PricesTheCheapestTypeThatFits) {
  EXPECT_EQ(Row("cpu", PodYaml("p", "cpu: 1")).instance_type, "m5.large");
  EXPECT_EQ(Row("cpu", PodYaml("p", "cpu: 3")).instance_type, "m5.4xlarge");
}

TEST(Explain, NeverAdvisesAClosedTierOrSquatting) {
  EXPECT_THAT(Row("a10g", PodYaml("p", "nvidia.com/gpu: 1")).fix, IsEmpty());
  EXPECT_THAT(Row("a10g", PodYaml("p", "cpu: 1", "", "namespace: ml")).fix, IsEmpty());
}

TEST(Explain, LetsANodeAgentIntoAClosedTier) {
  const std::string agent =
      "{kind: DaemonSet, metadata: {name: d}, spec: {template: {spec: {containers: [{name: c}]}}}}";
  EXPECT_THAT(DescribeFix(Row("a10g", agent).fix), testing::StartsWith("Add the toleration {key: nvidia.com/gpu"));
}

TEST(Explain, JudgesARunningPodAsItsReplacement) {
  const auto cluster = Cluster();
  const Explanation explanation =
      ExplainWorkload(*cluster, FindWorkload(*cluster, Kind::kPod, "default", "resident").value(), {});
  EXPECT_EQ(explanation.running_on, "rack-1");
  EXPECT_EQ(explanation.pools.front().pool, "cpu");
  EXPECT_TRUE(explanation.pools.front().usable);
}

std::string RandomPod(std::mt19937& random) {
  const auto any = [&](std::vector<std::string> choices) { return choices[random() % choices.size()]; };
  const auto container = [&](const std::string& name) {
    return "{name: " + name + ", resources: {requests: {" +
           any({"", "nvidia.com/gpu: 1, ", "", "nvidia.com/gpu: 9, "}) + "cpu: " + any({"100m", "3", "300"}) +
           ", memory: " + any({"1Gi", "20Gi", "1.1Ti"}) + "}}}";
  };
  std::string yaml = "{kind: Pod, metadata: {name: p, namespace: " + any({"ml", "web"}) + ", labels: {";
  yaml += any({"", "plimsoll.dev/tier: gpu, ", "plimsoll.dev/tier: cpu, ", "plimsoll.dev/tier: gpus, "});
  yaml += any({"", "", "plimsoll.dev/accelerator-type: a10g", "plimsoll.dev/accelerator-type: h200"}) + "}}, spec: {";
  yaml += any({"", "nodeSelector: {tier: gpu}, ", "nodeSelector: {disk: ssd}, ", "nodeName: rack-1, "});
  yaml += any({"", "tolerations: [{operator: Exists}], "});
  yaml += any({"",
               "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: "
               "[{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]}]}}}, "});
  yaml += any({"", "initContainers: [" + container("init") + "], "});
  yaml += "containers: [" + container("a");
  return yaml + any({"", ", " + container("b")}) + "]}}";
}

TEST(Explain, EveryFixGetsThePodAdmittedToItsPool) {
  const auto cluster = Cluster();
  std::mt19937 random(1);
  std::set<PodEdit::Op> suggested;
  for (int i = 0; i < 1000; ++i) {
    const std::string yaml = RandomPod(random);
    const Workload workload = WorkloadFrom(yaml);
    const Explanation explanation = ExplainWorkload(*cluster, workload, {});
    const PoolExplanation& best = explanation.pools.front();
    // Only a namespace that is shut out of every GPU can be past helping.
    const bool hopeless = workload.pod.ns == "web" && DemandOf(*cluster, workload).WantsDevices();
    EXPECT_EQ(best.usable || !best.fix.empty(), !hopeless) << yaml;
    for (const PoolExplanation& row : explanation.pools) {
      if (row.fix.empty()) continue;
      Workload fixed = workload;
      for (const PodEdit& edit : row.fix) {
        fixed.pod = Apply(edit, fixed.pod);
        suggested.insert(edit.op);
      }
      const Admission admission = Admit(*cluster, fixed, {});
      ASSERT_TRUE(admission.decision.Allowed()) << yaml << "\n" << DescribeFix(row.fix);
      const Scope its_pool{[&](const ShapeGroup& group) { return group.pool().name == row.pool; }};
      ASSERT_NE(cluster->inventory->FindFit(DemandOf(*cluster, admission.mutated), its_pool), nullptr) << yaml;
    }
  }
  EXPECT_EQ(suggested.size(), 9) << "some kind of edit was never tried";
}

}  // namespace
}  // namespace plimsoll
