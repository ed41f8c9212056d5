#include "analyzers/overcommit.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "extender/reclaimable.h"
#include "fit/compare.h"
#include "model/quantity.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

constexpr UnixSeconds kMeasured = 1'767'225'600;  // 2026-01-01T00:00:00Z

// 100 cores and 100Gi, of which the kubelet reserves 2 and 4Gi.
std::string Worker(const std::string& annotations = "") {
  return "---\n{kind: Node, metadata: {name: n, annotations: {" + annotations +
         "}}, status: {capacity: {cpu: 100, memory: 100Gi}, allocatable: {cpu: 98, memory: 96Gi, pods: 9}}}\n";
}

std::string Running(const std::string& name, const std::string& requests, const std::string& metadata = "",
                    const std::string& spec = "") {
  return PodYaml(name, requests, "nodeName: n, " + spec, metadata);
}

std::string Used(const std::string& pod, const std::string& usage, const std::string& priority = "koord-prod") {
  return "{namespace: default, name: " + pod + ", priority: " + priority + ", podUsage: {resources: {" + usage + "}}},";
}

std::string Metric(const std::string& pods = "", const std::string& status = "",
                   const std::string& system = "cpu: 5, memory: 6Gi",
                   const std::string& node = "cpu: 30, memory: 40Gi") {
  return "---\n{kind: NodeMetric, metadata: {name: n}, status: {updateTime: '2026-01-01T00:00:00Z', nodeMetric: "
         "{nodeUsage: {resources: {" +
         node + "}}, systemUsage: {resources: {" + system + "}}}, podsMetric: [" + pods + "], " + status + "}}\n";
}

NodeReclaim Reclaimed(const std::string& cluster, const std::string& settings = "", UnixSeconds now = kMeasured) {
  const auto snapshot = ClusterFrom(cluster, "overcommit: {" + settings + "}");
  const NodeState& state = *snapshot->nodes.Find("n");
  NodeReclaim reclaim = ReclaimOf(*snapshot, state, now);
  EXPECT_EQ(reclaim.whole.Offer(), ReclaimableNow(*snapshot, state, now));
  return reclaim;
}

std::string TwoPods(const std::string& status = "") {
  return Worker() + Running("quiet", "cpu: 20, memory: 30Gi") + Running("busy", "cpu: 5, memory: 5Gi") +
         Metric(Used("quiet", "cpu: 4, memory: 10Gi") + Used("busy", "cpu: 9, memory: 8Gi"), status);
}

TEST(Overcommit, BatchFollowsEachPolicy) {
  const Reclaim usage = Reclaimed(TwoPods()).whole;
  EXPECT_EQ(usage.cpu.batch, (100 - 40 - 5 - 13) * 1000);
  EXPECT_EQ(usage.memory.batch, (100 - 35 - 6 - 18) * kGi);
  EXPECT_EQ(Reclaimed(TwoPods(), "memory: {policy: request}").whole.memory.batch, (100 - 35 - 4 - 35) * kGi);
  const Reclaim peak = Reclaimed(TwoPods(), "cpu: {policy: maxUsageRequest}, memory: {policy: maxUsageRequest}").whole;
  EXPECT_EQ(peak.cpu.batch, (100 - 40 - 5 - 29) * 1000);
  EXPECT_EQ(peak.memory.batch, (100 - 35 - 6 - 38) * kGi);
}

TEST(Overcommit, TheExtendersAnswerFollowsEveryChange) {
  Store store(PolicyFrom(""), TestCatalogs());
  Reclaimable reclaimable;
  const auto cores_after = [&](const std::string& objects, UnixSeconds now = kMeasured) {
    PutAll(store, objects);
    const auto snapshot = store.Publish();
    return reclaimable.Unrequested(*snapshot, *snapshot->nodes.Find("n"), now)[0] / 1000;
  };
  const auto usage = [](const std::string& kind, const std::string& name, const std::string& body) {
    return fmt::format(
        "{{apiVersion: metrics.k8s.io/v1beta1, kind: {}, metadata: {{name: {}}}, timestamp: "
        "'2026-01-01T00:00:00Z', {}}}",
        kind, name, body);
  };
  EXPECT_EQ(cores_after(Worker() + Running("p", "cpu: 20")), 0);
  EXPECT_EQ(cores_after(usage("NodeMetrics", "n", "usage: {cpu: 10, memory: 1Gi}")), 60 - 2 - 20);
  EXPECT_EQ(cores_after(usage("PodMetrics", "p", "containers: [{usage: {cpu: 6, memory: 1Mi}}]")), 60 - 4 - 6);
  EXPECT_EQ(cores_after(Metric(Used("p", "cpu: 4"))), 60 - 5 - 4);
  EXPECT_EQ(cores_after(Running("batch", "kubernetes.io/batch-cpu: 3000")), 60 - 5 - 4 - 3);
  store.SetPolicy(PolicyFrom("overcommit: {cpu: {reclaimThreshold: 50}}"));
  EXPECT_EQ(cores_after(""), 50 - 5 - 4 - 3);
  EXPECT_EQ(cores_after("", kMeasured + 901), -3);
}

TEST(Overcommit, BatchIsCappedAndFloored) {
  EXPECT_EQ(Reclaimed(TwoPods(), "cpu: {batchThreshold: 10}").whole.cpu.batch, 10'000);
  EXPECT_EQ(Reclaimed(TwoPods(), "cpu: {reclaimThreshold: 10}").whole.cpu.batch, 0);
  EXPECT_EQ(Reclaimed(Worker() + Metric(Used("a", "cpu: 9e18, memory: 8Ei") + Used("b", "cpu: 9e18, memory: 8Ei")))
                .whole.Offer(),
            Resources());
}

TEST(Overcommit, SystemIsTheLargerOfItsUsageAndTheReservations) {
  const std::string applications =
      "hostApplicationMetric: [{name: a, priority: koord-prod, usage: {resources: {cpu: 3}}},"
      "{name: b, priority: koord-batch, usage: {resources: {cpu: 20}}}]";
  EXPECT_EQ(Reclaimed(Worker() + Metric("", applications)).whole.cpu.system, 8000);
  EXPECT_EQ(Reclaimed(Worker() + Metric("", "", "cpu: 1")).whole.cpu.system, 2000);
  const Reclaim reserved =
      Reclaimed(Worker(R"(node.koordinator.sh/reservation: '{"resources": {"cpu": "12"}}')") + Metric()).whole;
  EXPECT_EQ(reserved.cpu.system, 12'000);
  EXPECT_EQ(reserved.memory.reserved, 4 * kGi);
}

TEST(Overcommit, CountsPodsByClassAndMetric) {
  struct Case {
    std::string pod;
    std::string metric;
    int64_t cores;
    int64_t gibibytes;
  };
  const std::string size = "cpu: 8, memory: 8Gi";
  const std::string used = Used("p", "cpu: 1, memory: 2Gi");
  for (const Case& each : std::vector<Case>{
           {Running("p", size), used, 1, 2},
           {Running("p", size), "", 8, 8},
           {Running("p", size, "labels: {koordinator.sh/qosClass: LSE}"), used, 8, 2},
           {Running("p", size, "labels: {koordinator.sh/qosClass: BE}"), used, 0, 0},
           {Running("p", size, "", "priority: 5500"), used, 0, 0},
           {Running("p", size, "", "priority: 3000"), used, 0, 0},
           {Running("p", size, "labels: {koordinator.sh/priority-class: koord-prod}", "priority: 5500"), used, 1, 2},
           {Running("p", "kubernetes.io/batch-cpu: 1000"), used, 0, 0},
           {Running("p", "kubernetes.io/mid-cpu: 3000"), "", 3, 0},
           {"", used, 1, 2},
           {"", Used("p", size, "koord-batch"), 0, 0}}) {
    const Reclaim reclaim = Reclaimed(Worker() + each.pod + Metric(each.metric)).whole;
    EXPECT_EQ(reclaim.cpu.high_usage, each.cores * 1000) << each.pod << each.metric;
    EXPECT_EQ(reclaim.memory.high_usage, each.gibibytes * kGi) << each.pod << each.metric;
  }
}

TEST(Overcommit, MidIsDynamicOrStatic) {
  const std::string cluster = TwoPods("prodReclaimableMetric: {resource: {resources: {cpu: 10, memory: 90Gi}}}");
  EXPECT_EQ(Reclaimed(cluster).whole.cpu.mid, 10'000);
  EXPECT_EQ(Reclaimed(cluster).whole.memory.mid, 60 * kGi);  // No more than the node leaves unused.
  EXPECT_EQ(Reclaimed(cluster, "midUnallocatedPercent: 50").whole.cpu.mid, 10'000 + (100 - 2 - 25) * 500);
  EXPECT_EQ(Reclaimed(cluster, "cpu: {midThreshold: 4}").whole.cpu.mid, 4000);
  const Reclaim fixed = Reclaimed(cluster, "midMode: static, cpu: {midStaticReservedPercent: 15}").whole;
  EXPECT_EQ(fixed.cpu.mid, 15'000);
  EXPECT_EQ(fixed.memory.mid, 0);
}

TEST(Overcommit, OffersNothingWithoutAValidMetric) {
  using State = NodeReclaim::Metric;
  EXPECT_EQ(Reclaimed(TwoPods(), "", kMeasured + 900).metric, State::kValid);
  const NodeReclaim stale =
      Reclaimed(TwoPods(), "midMode: static, cpu: {midStaticReservedPercent: 9}", kMeasured + 901);
  EXPECT_EQ(stale.metric, State::kStale);
  EXPECT_EQ(stale.whole.Offer(), Resources());
  EXPECT_EQ(Reclaimed(Worker() + Metric("", "", "", "cpu: 1")).metric, State::kIncomplete);
  EXPECT_EQ(Reclaimed(Worker()).metric, State::kMissing);
}

TEST(Overcommit, NormalisesBatchCpuOnlyUpwards) {
  const auto at = [](const std::string& ratio) {
    return Reclaimed(Worker("node.koordinator.sh/cpu-normalization-ratio: '" + ratio + "'") + Metric()).whole.cpu.batch;
  };
  EXPECT_EQ(at("1.5"), 82'500);
  EXPECT_EQ(at("0.5"), 55'000);
}

TEST(Overcommit, FallsBackToTheMetricsApi) {
  const std::string cluster =
      Worker() + Running("p", "cpu: 20") +
      "---\n{kind: NodeMetrics, metadata: {name: n}, timestamp: '2026-01-01T00:00:00Z', usage: {cpu: 9, memory: 1}}\n";
  EXPECT_TRUE(NeedsPodUsage(*ClusterFrom(cluster)));
  EXPECT_FALSE(NeedsPodUsage(*ClusterFrom(cluster + Metric())));
  EXPECT_EQ(Reclaimed(cluster).whole.cpu.batch, (60 - 2 - 20) * 1000);
  const NodeReclaim measured = Reclaimed(
      cluster + "---\n{kind: PodMetrics, metadata: {name: p, namespace: default}, containers: [{usage: {cpu: 6}}]}\n");
  EXPECT_EQ(measured.whole.cpu.system_usage, 3000);
  EXPECT_EQ(measured.whole.cpu.batch, (60 - 3 - 6) * 1000);
}

TEST(Overcommit, DividesPodsOverTheirZones) {
  const std::string size = "type: Node, resources: [{name: cpu, capacity: 50}, {name: memory, capacity: 50Gi}]}";
  const std::string pinned =
      R"(annotations: {scheduling.koordinator.sh/resource-status: '{"numaNodeResources": [{"node": 1}]}'})";
  const NodeReclaim reclaim =
      Reclaimed(Worker() + Running("pinned", "cpu: 10", pinned) + Running("loose", "cpu: 1001m") + Metric() +
                "---\n{kind: NodeResourceTopology, metadata: {name: n}, zones: [{name: node-0, " + size +
                ", {name: node-1, " + size + "]}\n");
  ASSERT_EQ(reclaim.zones.size(), 2);
  EXPECT_EQ(reclaim.zones[0].cpu.batch, 50'000 - 20'000 - 2500 - 501);
  EXPECT_EQ(reclaim.zones[1].cpu.batch, 50'000 - 20'000 - 2500 - 501 - 10'000);
  EXPECT_EQ(reclaim.zones[1].memory.batch, (65 - 6) * kGi / 2);
}

TEST(Overcommit, RewritesOnALargeChangeOrAfterTheRefresh) {
  const auto due = [](int64_t before, int64_t after, int64_t age) {
    return IsDueForRewrite({}, Reclaim{.cpu = {.batch = before}}.Offer(), Reclaim{.cpu = {.batch = after}}.Offer(),
                           age);
  };
  EXPECT_FALSE(due(1000, 1100, 299));
  EXPECT_TRUE(due(1000, 1101, 0));
  EXPECT_TRUE(due(1000, 899, 0));
  EXPECT_TRUE(due(0, 1, 0));
  EXPECT_TRUE(due(1000, 1001, 300));
  EXPECT_FALSE(due(1000, 1000, 300));
}

// Otherwise admission would deny a pod that some node could run.
TEST(Overcommit, AdmissionsBoundIsWhatAnIdleNodeOffersAndIsNeverExceeded) {
  std::mt19937 random(5);
  const auto upto = [&](unsigned most) { return random() % (most + 1); };
  for (int round = 0; round < 300; ++round) {
    const auto per_resource = [&] {
      return fmt::format(
          "{{reclaimThreshold: {}.3, batchThreshold: {}, midThreshold: {}, midStaticReservedPercent: {}}}", upto(99),
          upto(100), upto(100), upto(100));
    };
    const std::string policy =
        fmt::format("overcommit: {{cpu: {}, memory: {}, midMode: {}, midUnallocatedPercent: {}}}", per_resource(),
                    per_resource(), upto(1) == 0 ? "static" : "dynamic", upto(100));
    const std::string worker = Worker(round % 3 == 0 ? "node.koordinator.sh/cpu-normalization-ratio: '1.25'" : "");
    const std::string size = fmt::format("cpu: {}, memory: {}Gi", upto(98), upto(96));
    const auto idle = ClusterFrom(worker + Metric("", "", "", "cpu: 0, memory: 0"), policy);
    const auto busy =
        ClusterFrom(worker + Running("p", size) +
                        Metric(Used("p", "cpu: 1"), "prodReclaimableMetric: {resource: {resources: {" + size + "}}}"),
                    policy);
    const Shape& shape = idle->inventory->groups().at(0)->shapes().at(0);
    for (const std::string_view resource : kReclaimedResources) {
      const int64_t bound = Offered(shape, resource, Demand::Standing::kOrdinary);
      const int64_t when_idle = ReclaimableNow(*idle, *idle->nodes.Find("n"), kMeasured).Get(resource);
      EXPECT_LE(when_idle, bound) << resource << policy;
      EXPECT_LE(ReclaimableNow(*busy, *busy->nodes.Find("n"), kMeasured).Get(resource), bound) << resource << policy;
      if (resource == kBatchCpu || resource == kBatchMemory) {
        EXPECT_LE(bound - when_idle, 2) << resource << policy;  // Rounding, before and after normalisation.
      }
    }
  }
}

}  // namespace
}  // namespace plimsoll
