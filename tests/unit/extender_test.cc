#include <gmock/gmock.h>

#include <map>
#include <set>

#include "codec/documents.h"
#include "codec/json.h"
#include "extender/protocol.h"
#include "tests/unit/admitted.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::vector<std::string>;

std::string GpuNode(const std::string& name, int gpus, const std::string& model = "H100",
                    const std::string& labels = "", int cpu = 96) {
  return NodeYaml(name, "cpu: " + std::to_string(cpu) + ", memory: 512Gi, nvidia.com/gpu: " + std::to_string(gpus),
                  "nvidia.com/gpu.product: " + model + ", " + labels);
}
std::string CpuNode(const std::string& name, const std::string& pool, const std::string& labels = "") {
  return NodeYaml(name, "cpu: 100, memory: 100Gi", "plimsoll.dev/pool: " + pool + ", " + labels);
}
std::string Running(const std::string& node, const std::string& requests, const std::string& metadata = "") {
  return PodYaml("on-" + node, requests, "nodeName: " + node, metadata);
}
std::string GpuPod(const std::string& name, const std::string& spec = "", const std::string& metadata = "") {
  return PodYaml(name, "cpu: 4, nvidia.com/gpu: 1", spec, "uid: " + name + ", " + metadata);
}

// Calls the extender as a scheduler would.
class Scheduler {
 public:
  explicit Scheduler(const std::string& cluster, const std::string& policy = "")
      : store(PolicyFrom(policy), TestCatalogs(), true) {
    PutAll(store, cluster);
  }

  Names Filter(const std::string& pod, const Names& nodes) {
    return Call(&Extender::Filter, pod, NodeNames(nodes))["NodeNames"].Texts();
  }

  std::map<std::string, int64_t> Scores(const std::string& pod, const Names& nodes) {
    std::map<std::string, int64_t> scores;
    for (const Value each : Call(&Extender::Prioritize, pod, NodeNames(nodes)).Items()) {
      scores[each["Host"].Text()] = each["Score"].Integer();
    }
    return scores;
  }

  std::string Best(const std::string& pod, const Names& nodes) {
    const auto scores = Scores(pod, nodes);
    return std::ranges::max_element(scores, {}, [](const auto& each) { return each.second; })->first;
  }

  Value Call(std::string (Extender::*verb)(const Snapshot&, Value, int64_t), const std::string& pod,
             const std::string& rest) {
    ForEachDocument("{Pod: " + pod.substr(4) + ", " + rest + "}", "args",
                    [&](Value args) { reply_ = (extender_.*verb)(*store.Publish(), args, now_ms); });
    return parser_.Parse(reply_);
  }

  Store store;
  int64_t now_ms = 1'000'000;

 private:
  static std::string NodeNames(const Names& nodes) {
    std::string list;
    for (const std::string& name : nodes) list += name + ", ";
    return "NodeNames: [" + list + "]";
  }

  Extender extender_;
  JsonParser parser_;
  std::string reply_;
};

constexpr const char* kTiers = "tiers: [{name: secure, nodeSelector: {tier: secure}, namespaces: [bank]}]\n";

TEST(Filter, RefusesOtherAcceleratorsAndPassesNodesThatItHasNotSeen) {
  Scheduler scheduler(GpuNode("h100", 8, "NVIDIA-H100-80GB-HBM3") + GpuNode("a100", 8, "A100") + CpuNode("plain", "p"));
  const std::string pod = GpuPod("pod", "", "labels: {plimsoll.dev/accelerator-type: h100}");
  EXPECT_THAT(scheduler.Filter(pod, {"a100", "h100", "plain", "new"}), ElementsAre("h100", "new"));

  const Value reply =
      scheduler.Call(&Extender::Filter, pod,
                     "nodes: {items: [{metadata: {name: a100}}, {metadata: {name: h100}, spec: {kept: whole}}]}");
  EXPECT_EQ(reply["Nodes"].Json(), R"({"items":[{"metadata":{"name":"h100"},"spec":{"kept":"whole"}}]})");
  EXPECT_EQ(reply["FailedAndUnresolvableNodes"].Json(), R"json({"a100":"node(s) had another accelerator type"})json");
}

TEST(Filter, RefusesAForbiddenTierOnlyWhileThatIsEnforced) {
  const std::string cluster = CpuNode("vault", "p", "tier: secure");
  EXPECT_THAT(Scheduler(cluster, kTiers).Filter(PodYaml("pod", ""), {"vault"}), IsEmpty());
  EXPECT_THAT(Scheduler(cluster, kTiers).Filter(PodYaml("pod", "", "", "namespace: bank"), {"vault"}),
              ElementsAre("vault"));
  EXPECT_THAT(Scheduler(cluster, kTiers + std::string("mode: warn")).Filter(PodYaml("pod", ""), {"vault"}),
              ElementsAre("vault"));
  EXPECT_THAT(
      Scheduler(cluster, kTiers).Filter(PodYaml("pod", "", "", "ownerReferences: [{kind: DaemonSet}]"), {"vault"}),
      ElementsAre("vault"));
}

TEST(Preempt, RepeatsTheHardRulesAndEchoesTheVictims) {
  Scheduler scheduler(CpuNode("vault", "p", "tier: secure") + CpuNode("open", "p"), kTiers);
  const std::string expected = R"({"NodeNameToMetaVictims":{"open":{"Pods":[{"UID":"b"}],"NumPDBViolations":2}}})";
  EXPECT_EQ(
      scheduler
          .Call(&Extender::Preempt, PodYaml("pod", ""),
                "NodeNameToMetaVictims: {vault: {Pods: [{UID: a}]}, open: {Pods: [{UID: b}], NumPDBViolations: 2}}")
          .Json(),
      expected);
  EXPECT_EQ(scheduler
                .Call(&Extender::Preempt, PodYaml("pod", ""),
                      "NodeNameToVictims: {none: null, open: {Pods: [{metadata: {uid: b}}], NumPDBViolations: 2}}")
                .Json(),
            expected);
}

TEST(Thresholds, LowerThenFilterButNeverTakeTheLastCandidate) {
  const std::string cluster = CpuNode("calm", "a") + CpuNode("warm", "b") + CpuNode("hot", "c") +
                              Running("calm", "cpu: 79") + Running("warm", "cpu: 80") + Running("hot", "cpu: 90");
  const std::string pod = PodYaml("pod", "cpu: 1");
  Scheduler scheduler(cluster);
  EXPECT_THAT(scheduler.Filter(pod, {"calm", "warm", "hot"}), ElementsAre("calm", "warm"));
  EXPECT_THAT(scheduler.Filter(pod, {"hot"}), ElementsAre("hot"));
  auto scores = scheduler.Scores(pod, {"calm", "warm", "hot"});
  EXPECT_GT(scores["calm"], scores["warm"]);
  EXPECT_GT(scores["warm"], scores["hot"]);
  EXPECT_THAT(Scheduler(cluster, "pools: [{name: c, thresholds: {critical: 95}}]").Filter(pod, {"calm", "hot"}),
              ElementsAre("calm", "hot"));
  EXPECT_THAT(
      Scheduler(cluster,
                "tiers: [{name: t, nodeSelector: {plimsoll.dev/pool: b}, thresholds: {warning: 50, critical: 60}}]")
          .Filter(pod, {"calm", "warm"}),
      ElementsAre("calm"));
}

TEST(Thresholds, MeasureANodePoolAgainstItsLimits) {
  const std::string pool =
      "---\n{kind: NodePool, metadata: {name: full}, spec: {limits: {nvidia.com/gpu: 100}}, status: {resources: "
      "{nvidia.com/gpu: 96}}}\n";
  Scheduler scheduler(pool + GpuNode("a", 4, "H100", "karpenter.sh/nodepool: full") + GpuNode("b", 8));
  EXPECT_THAT(scheduler.Filter(GpuPod("pod"), {"a", "b"}), ElementsAre("b"));
}

TEST(Thresholds, UseMeasuredLoadOnlyWhileItIsFresh) {
  Scheduler scheduler(CpuNode("a", "p") + CpuNode("b", "p") +
                      "---\n{kind: NodeMetrics, metadata: {name: a}, timestamp: '1970-01-01T00:16:00Z', usage: {cpu: "
                      "95, memory: 1Gi}}\n");
  EXPECT_THAT(scheduler.Filter(PodYaml("pod", ""), {"a", "b"}), ElementsAre("b"));
  scheduler.now_ms += 200'000;
  EXPECT_THAT(scheduler.Filter(PodYaml("pod", ""), {"a", "b"}), ElementsAre("a", "b"));
}

TEST(Thresholds, DoNotStopAGpuNodeFromFilling) {
  Scheduler scheduler(GpuNode("nearly", 16) + Running("nearly", "nvidia.com/gpu: 15") + GpuNode("empty", 8));
  EXPECT_THAT(scheduler.Filter(GpuPod("pod"), {"nearly", "empty"}), ElementsAre("nearly", "empty"));
  EXPECT_EQ(scheduler.Best(GpuPod("pod"), {"nearly", "empty"}), "nearly");
}

TEST(Reserve, KeepsAFixedPoolsLastHeadroomForHighPriorities) {
  const std::string cluster = CpuNode("n", "fixed") + Running("n", "cpu: 85", "uid: victim");
  const std::string policy = "pools: [{name: fixed, reserve: {percent: 10, priority: 100}}]";
  Scheduler scheduler(cluster, policy);
  EXPECT_THAT(scheduler.Filter(PodYaml("pod", "cpu: 6"), {"n"}), IsEmpty());
  EXPECT_THAT(scheduler.Filter(PodYaml("pod", "cpu: 6", "priority: 100"), {"n"}), ElementsAre("n"));
  EXPECT_THAT(scheduler.Filter(PodYaml("pod", "cpu: 5"), {"n"}), ElementsAre("n"));
  const auto preempts = [&](const std::string& cpu) {
    return !scheduler
                .Call(&Extender::Preempt, PodYaml("pod", "cpu: " + cpu),
                      "NodeNameToMetaVictims: {n: {Pods: [{UID: victim}]}}")["NodeNameToMetaVictims"]
                .Fields()
                .empty();
  };
  EXPECT_TRUE(preempts("90"));
  EXPECT_FALSE(preempts("91"));
  EXPECT_THAT(Scheduler(cluster + NodePoolYaml("fixed", ""), policy).Filter(PodYaml("pod", "cpu: 6"), {"n"}),
              ElementsAre("n"));
}

TEST(Score, PacksDevicesAndKeepsCpuPodsOffThem) {
  Scheduler scheduler(GpuNode("whole", 8) + GpuNode("started", 8) + GpuNode("fuller", 8) + CpuNode("plain", "p") +
                      Running("started", "nvidia.com/gpu: 1") + Running("fuller", "nvidia.com/gpu: 5"));
  auto scores = scheduler.Scores(GpuPod("pod"), {"whole", "started", "fuller"});
  EXPECT_GT(std::min(scores["fuller"], scores["started"]), scores["whole"]);
  EXPECT_EQ(scheduler.Best(PodYaml("pod", "cpu: 1"), {"whole", "plain", "started"}), "plain");
}

TEST(Score, DoesNotStrandDevicesWithoutCpu) {
  // Packing alone would choose "tight", whose last GPU would then have no cores to go with it.
  Scheduler scheduler(GpuNode("tight", 8) + GpuNode("roomy", 8) + Running("tight", "cpu: 90, nvidia.com/gpu: 6") +
                      Running("roomy", "cpu: 8, nvidia.com/gpu: 5") + GpuPod("typical"));
  EXPECT_EQ(scheduler.Best(GpuPod("pod"), {"tight", "roomy"}), "roomy");
}

TEST(Score, LeavesAScarceTypeToPodsThatNeedIt) {
  const std::string cluster = GpuNode("t4", 2, "T4") + GpuNode("a10", 4, "A10");
  EXPECT_EQ(Scheduler(cluster).Best(GpuPod("pod"), {"t4", "a10"}), "t4");
  const std::string waiting = GpuPod("picky", "nodeSelector: {nvidia.com/gpu.product: T4}");
  EXPECT_EQ(Scheduler(cluster + waiting).Best(GpuPod("pod"), {"t4", "a10"}), "a10");
  EXPECT_EQ(Scheduler(cluster + waiting, "scheduling: {weights: {scarcity: 0, fragmentation: 0}}")
                .Best(GpuPod("pod"), {"t4", "a10"}),
            "t4");
}

TEST(Score, BreaksTiesByCostEfficiency) {
  const std::string cluster = CpuNode("dear", "a") + CpuNode("cheap", "b");
  EXPECT_EQ(Scheduler(cluster, "pools: [{name: a, price: 5}, {name: b, price: 4}]")
                .Best(PodYaml("pod", ""), {"dear", "cheap"}),
            "cheap");
}

TEST(Score, RespectsThePodsOwnPreferences) {
  Scheduler scheduler(GpuNode("liked", 8, "H100", "rack: a") + GpuNode("started", 8) +
                      Running("started", "nvidia.com/gpu: 1"));
  const std::string preferred = "preferredDuringSchedulingIgnoredDuringExecution";
  EXPECT_EQ(scheduler.Best(
                GpuPod("pod", "affinity: {nodeAffinity: {" + preferred +
                                  ": [{weight: 1, preference: {matchExpressions: [{key: rack, operator: Exists}]}}]}}"),
                {"liked", "started"}),
            "liked");
  EXPECT_THAT(scheduler.Scores(GpuPod("pod", "affinity: {podAntiAffinity: {" + preferred + ": [{weight: 1}]}}"),
                               {"liked", "started"}),
              ElementsAre(std::pair("started", 1)));
}

TEST(Burst, CountsPodsThatTheWatchHasNotShownUntilTheyAreBoundOrGone) {
  // Only "big" can take the first pod. Once that is counted, "big" is the node to fill.
  const std::string first = PodYaml("first", "nvidia.com/gpu: 7", "", "uid: first");
  const auto after = [&](const std::function<void(Scheduler&)>& event) {
    Scheduler scheduler(GpuNode("big", 8) + GpuNode("small", 4) + first);
    scheduler.Filter(first, {"big"});
    EXPECT_EQ(scheduler.Best(GpuPod("second"), {"big", "small"}), "big");
    event(scheduler);
    return scheduler.Best(GpuPod("second"), {"big", "small"});
  };
  EXPECT_EQ(after([](Scheduler& scheduler) { scheduler.store.Erase(Kind::kPod, KeyOf("default", "first")); }), "small");
  EXPECT_EQ(after([](Scheduler& scheduler) { scheduler.now_ms += 6000; }), "small");
  EXPECT_EQ(after([](Scheduler& scheduler) {
              PutAll(scheduler.store, PodYaml("first", "nvidia.com/gpu: 7", "nodeName: big", "uid: first"));
            }),
            "big");
}

TEST(Shortlist, KeepsWhatSpreadingAndPreferencesNeed) {
  std::string cluster;
  Names nodes;
  for (int i = 0; i < 150; ++i) {
    nodes.push_back("n" + std::to_string(i));
    cluster += CpuNode(nodes.back(), "p", "topology.kubernetes.io/zone: z" + std::to_string(i % 3));
    if (i >= 3) cluster += Running(nodes.back(), "", "labels: {app: web}");
  }
  Scheduler scheduler(cluster);
  EXPECT_EQ(scheduler.Filter(PodYaml("pod", ""), nodes).size(), 1);
  const Names for_replica = scheduler.Filter(PodYaml("pod", "", "", "labels: {app: web}"), nodes);
  EXPECT_THAT(for_replica, testing::AllOf(testing::IsSupersetOf({"n0", "n1", "n2"}), testing::SizeIs(testing::Le(7))));
  EXPECT_EQ(
      scheduler.Filter(PodYaml("pod", "", "topologySpreadConstraints: [{whenUnsatisfiable: ScheduleAnyway}]"), nodes),
      nodes);

  scheduler.store.SetSource(Kind::kService, Source::kCurrent);
  const std::string labelled = "labels: {app: web}";
  EXPECT_EQ(scheduler.Filter(PodYaml("pod", "", "", labelled), nodes).size(), 1);
  EXPECT_EQ(scheduler.Filter(PodYaml("pod", "", "",
                                     labelled + ", ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]"),
                             nodes),
            for_replica);
  PutAll(scheduler.store, "{kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}");
  EXPECT_EQ(scheduler.Filter(PodYaml("pod", "", "", labelled), nodes), for_replica);
  EXPECT_EQ(Scheduler(cluster, "scheduling: {shortlistAbove: 0}").Filter(PodYaml("pod", ""), nodes), nodes);
}

std::string ReplicaOfWeb() {
  return "labels: {app: web}, ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]";
}

TEST(Shortlist, GivesAReplicaOneNodeAndSpreadsABurst) {
  std::string cluster;
  Names nodes;
  for (int i = 0; i < 120; ++i) {
    nodes.push_back(std::to_string(i));
    cluster += CpuNode(nodes.back(), "p", "topology.kubernetes.io/zone: z" + std::to_string(i % 3));
  }
  Scheduler scheduler(cluster + Running("0", "", ReplicaOfWeb()) + Running("3", "", ReplicaOfWeb()));
  const auto replica = [](int number) {
    const std::string name = "web-" + std::to_string(number);
    return PodYaml(name, "", "", "uid: " + name + ", " + ReplicaOfWeb());
  };
  EXPECT_GT(scheduler.Filter(replica(0), nodes).size(), 3) << "while the view of pods is not current";

  scheduler.store.SetSource(Kind::kPod, Source::kCurrent);
  std::set<int> taken = {0, 3};
  std::array<int, 3> by_zone = {2, 0, 0};
  for (int number = 0; number < 28; ++number) {
    const Names kept = scheduler.Filter(replica(number), nodes);
    ASSERT_EQ(kept.size(), 1);
    const int node = std::stoi(kept[0]);
    EXPECT_TRUE(taken.insert(node).second);
    EXPECT_EQ(by_zone.at(node % 3), std::ranges::min(by_zone));
    ++by_zone.at(node % 3);
  }
}

TEST(Shortlist, KeepsANodeWithNoSiblingWhenTheClusterComesFromFiles) {
  std::string cluster;
  for (const std::string node : {"a", "b", "c"}) {
    cluster += CpuNode(node, "p") + Running(node, "", ReplicaOfWeb());
  }
  cluster += CpuNode("d", "p") + Running("d", "cpu: 50", "labels: {app: web}") +
             PodYaml("another", "", "nodeName: d", "labels: {app: web}");
  const auto snapshot = ClusterFrom(cluster, "scheduling: {shortlistAbove: 1}");
  std::string reply;
  ForEachDocument("{NodeNames: [a, b, c, d], Pod: " + PodYaml("next", "", "", ReplicaOfWeb()).substr(4) + "}", "args",
                  [&](Value args) { reply = Extender().Filter(*snapshot, args, 0); });
  EXPECT_THAT(reply, HasSubstr(R"("d")"));
}

TEST(Shortlist, LeavesTheChoiceToTheSchedulerWhenPackingAndSpreadingDisagree) {
  Scheduler scheduler(
      GpuNode("started", 8) + GpuNode("whole", 8) + Running("started", "nvidia.com/gpu: 1", ReplicaOfWeb()),
      "scheduling: {shortlistAbove: 1}");
  scheduler.store.SetSource(Kind::kPod, Source::kCurrent);
  const Names both = {"started", "whole"};
  EXPECT_EQ(scheduler.Filter(GpuPod("next", "", ReplicaOfWeb()), both), both);
  PutAll(scheduler.store, Running("started", "nvidia.com/gpu: 1", "deletionTimestamp: 2030-01-01, " + ReplicaOfWeb()));
  EXPECT_THAT(scheduler.Filter(GpuPod("next", "", ReplicaOfWeb()), both), ElementsAre("started"));
}

TEST(Protocol, NamesWhatIsMissing) {
  Scheduler scheduler("");
  EXPECT_THAT(ErrorFrom([&] { scheduler.Call(&Extender::Filter, PodYaml("pod", ""), "NodeNames: null"); }),
              HasSubstr("\"NodeNames\" or \"Nodes\" is missing"));
}

}  // namespace
}  // namespace plimsoll
