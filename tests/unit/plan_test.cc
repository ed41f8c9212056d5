#include "analyzers/planning/plan.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "analyzers/planning/consolidate.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using Lines = std::vector<std::string>;

const std::string kClass = NodeClassYaml("", "subnets: [{zone: a}, {zone: b}, {zone: c}]");
const std::string kOwned = "labels: {app: web}, ownerReferences: [{kind: ReplicaSet, name: web, controller: true}]";

std::string PoolOf(const std::string& name, const std::string& types, const std::string& spec = "",
                   const std::string& status = "") {
  return "---\n{kind: NodePool, metadata: {name: " + name + "}, status: {" + status +
         "}, spec: {template: {spec: {nodeClassRef: {name: default}, requirements: [" + OfTypes(types) + "]}}, " +
         spec + "}}\n";
}

std::string Replicas(int count, const std::string& requests, const std::string& spec = "") {
  std::string yaml;
  for (int i = 0; i < count; ++i) yaml += PodYaml(fmt::format("web-{}", i), requests, spec, kOwned);
  return yaml;
}

std::string Spread(const std::string& key) {
  return "topologySpreadConstraints: [{maxSkew: 1, topologyKey: " + key +
         ", labelSelector: {matchLabels: {app: web}}}]";
}

std::string Affinity(const std::string& kind, const std::string& key) {
  return "affinity: {" + kind + ": {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " + key +
         ", labelSelector: {matchLabels: {app: web}}}]}}";
}

struct Outcome {
  Lines nodes;  // "pool type xPODS" if new, else "name xPODS".
  Lines reasons;
  std::map<std::string, size_t> pods_by_zone;
};

Outcome PlanFor(const std::string& yaml, const std::string& policy = "", UnixSeconds now = 0) {
  const auto snapshot = ClusterFrom(kClass + yaml, policy);
  const Plan plan = MakePlan(*snapshot, WaitingPods(*snapshot), now);
  Outcome outcome;
  for (const PlannedNode& node : plan.nodes) {
    const std::string what = node.is_new ? node.pool + " " + node.instance_type : node.name;
    outcome.nodes.push_back(fmt::format("{} x{}", what, node.pods.size()));
    outcome.pods_by_zone[std::string(node.labels.Get(label::kZone))] += node.pods.size();
  }
  for (const Unplaced& each : plan.unplaced) outcome.reasons.push_back(each.pod->name + ": " + each.reason);
  return outcome;
}

TEST(Plan, UsesExistingRoomAndThenTheCheapestType) {
  const std::string cluster = PoolOf("p", "m5.large, c5.large, m5.4xlarge") + NodeYaml("live", "cpu: 2, memory: 8Gi") +
                              NodeYaml("cordoned", "cpu: 64, memory: 64Gi", "", "unschedulable: true");
  EXPECT_THAT(PlanFor(cluster + Replicas(3, "cpu: 1, memory: 1Gi")).nodes, ElementsAre("live x2", "p c5.large x1"));
}

TEST(Plan, LeavesRoomForDaemonSets) {
  const std::string daemon =
      "---\n{kind: DaemonSet, metadata: {name: d}, spec: {template: {spec: {containers: [{resources: {requests: {cpu: "
      "1}}}]}}}}\n";
  const std::string cluster = PoolOf("p", "m5.large, m5.xlarge") + Replicas(1, "cpu: 1500m");
  EXPECT_THAT(PlanFor(cluster).nodes, ElementsAre("p m5.large x1"));
  EXPECT_THAT(PlanFor(cluster + daemon).nodes, ElementsAre("p m5.xlarge x1"));
}

TEST(Plan, FillsTheHeavierPoolToItsLimitFirst) {
  const std::string pools = PoolOf("cheap", "c5.large") + PoolOf("heavy", "r5.large", "weight: 10, limits: {cpu: 4}");
  EXPECT_THAT(PlanFor(pools + Replicas(3, "cpu: 1500m")).nodes,
              UnorderedElementsAre("heavy r5.large x1", "heavy r5.large x1", "cheap c5.large x1"));
}

TEST(Plan, StaticUnreadyAndFullPoolsLaunchNothing) {
  const std::map<std::string, std::string> cases = {
      {PoolOf("p", "m5.large", "replicas: 2"), "is static"},
      {PoolOf("p", "m5.large", "", "conditions: [{type: Ready, status: 'False'}]"), "is not ready"},
      {PoolOf("p", "m5.large", "limits: {cpu: 9}", "resources: {cpu: 8}"), "would pass its limit on cpu"},
      {PoolOf("p", "m5.large", "limits: {memory: 0}"), "would pass its limit on memory"}};
  for (const auto& [pool, reason] : cases) {
    const Outcome outcome = PlanFor(pool + Replicas(1, "cpu: 1"));
    EXPECT_THAT(outcome.nodes, IsEmpty());
    EXPECT_THAT(outcome.reasons, ElementsAre("web-0: pool \"p\" " + reason));
  }
}

TEST(Plan, GivesScarceCapacityToHigherPriority) {
  const std::string pods = PodYaml("big", "cpu: 1900m") + PodYaml("urgent", "cpu: 1", "priority: 5");
  EXPECT_THAT(PlanFor(PoolOf("p", "m5.large", "limits: {cpu: 2}") + pods).reasons, ElementsAre(HasSubstr("big: ")));
}

TEST(Plan, GrowsAWorkerPoolUpToMaxNodes) {
  const Outcome outcome = PlanFor(NodeYaml("w1", "cpu: 1, memory: 1Gi", "pool: w") + Replicas(3, "cpu: 3"),
                                  "pools: [{name: w, labels: {pool: w}, instanceType: bx2.4x16, maxNodes: 3}]");
  EXPECT_THAT(outcome.nodes, ElementsAre("w bx2.4x16 x1", "w bx2.4x16 x1"));
  EXPECT_THAT(outcome.reasons, ElementsAre(HasSubstr("limit on nodes")));
}

TEST(Plan, TakesAnUnpricedTypeOnlyWhenNoPricedOneWillDo) {
  const std::string policy =
      "pools: [{name: small, instanceType: bx2-2x8}, {name: large, instanceType: bx2-32x128}, {name: gpu, "
      "instanceType: "
      "gx3-16x80x1l4}, {name: huge, instanceType: bx2-128x512}]";
  EXPECT_THAT(PlanFor(PoolOf("p", "m5.2xlarge") + Replicas(1, "cpu: 1"), policy).nodes, ElementsAre("p m5.2xlarge x1"));
  EXPECT_THAT(PlanFor(PoolOf("p", "m5.2xlarge") + Replicas(1, "cpu: 12"), policy).nodes,
              ElementsAre("large bx2-32x128 x1"));
}

TEST(Plan, AvoidsOnlyTheBlockedIdentityAndOnlyForAWhile) {
  const std::string cluster = PoolOf("p", "g5.xlarge, g5.12xlarge") + Replicas(1, "nvidia.com/gpu: 1") +
                              "---\n{kind: NodeClaim, metadata: {name: c}, spec: {requirements: [" +
                              OfTypes("g5.xlarge") + "]}}\n" +
                              "---\n{apiVersion: v1, kind: Event, metadata: {name: e}, reason: "
                              "InsufficientCapacityError, involvedObject: {kind: "
                              "NodeClaim, name: c}, lastTimestamp: '1970-01-01T00:10:00Z'}\n";
  EXPECT_THAT(PlanFor(cluster, "", 610).nodes, ElementsAre("p g5.12xlarge x1"));
  EXPECT_THAT(PlanFor(cluster, "", 900).nodes, ElementsAre("p g5.xlarge x1"));
}

TEST(Plan, KeepsPodsOffTiersThatTheirNamespaceMayNotUse) {
  const std::string cluster = NodePoolYaml("paid", OfTypes("c5.large"), "", "tier: paid") +
                              NodeYaml("live", "cpu: 8", "tier: paid") + Replicas(1, "cpu: 1");
  const std::string policy = "tiers: [{name: paid, nodeSelector: {tier: paid}, namespaces: [other]}]";
  EXPECT_THAT(PlanFor(cluster + PoolOf("p", "r5.large"), policy).nodes, ElementsAre("p r5.large x1"));
  EXPECT_THAT(PlanFor(cluster, policy).reasons, ElementsAre(HasSubstr("may not use")));
  EXPECT_THAT(PlanFor(cluster, policy + "\nmode: warn").nodes, ElementsAre("live x1"));
}

TEST(Plan, SpreadsNodesOverZonesUnasked) {
  EXPECT_EQ(PlanFor(PoolOf("p", "m5.large") + Replicas(3, "cpu: 1")).pods_by_zone.size(), 3);
}

TEST(Plan, ZoneSpreadStillFillsItsNodes) {
  const Outcome outcome =
      PlanFor(PoolOf("p", "m5.large") + Replicas(54, "cpu: 200m", Spread("topology.kubernetes.io/zone")));
  EXPECT_EQ(outcome.pods_by_zone, (std::map<std::string, size_t>{{"a", 18}, {"b", 18}, {"c", 18}}));
  EXPECT_EQ(outcome.nodes, Lines(6, "p m5.large x9"));
}

TEST(Plan, HostSpreadOnFixedNodesGoesRoundThem) {
  const std::string nodes = NodeYaml("n1", "cpu: 8") + NodeYaml("n2", "cpu: 8");
  EXPECT_THAT(PlanFor(nodes + Replicas(6, "cpu: 1", Spread("kubernetes.io/hostname"))).nodes,
              ElementsAre("n1 x3", "n2 x3"));
}

TEST(Plan, HonoursAffinityAndAntiAffinity) {
  const std::string pool = PoolOf("p", "m5.large, m5.8xlarge");
  EXPECT_THAT(PlanFor(pool + Replicas(14, "cpu: 900m", Affinity("podAffinity", "kubernetes.io/hostname"))).nodes,
              ElementsAre("p m5.8xlarge x14"));
  const Outcome apart =
      PlanFor(pool + Replicas(4, "cpu: 100m", Affinity("podAntiAffinity", "topology.kubernetes.io/zone")));
  EXPECT_EQ(apart.nodes, Lines(3, "p m5.large x1"));
  EXPECT_THAT(apart.reasons, ElementsAre(HasSubstr("anti-affinity")));
}

TEST(Plan, LeavesGatedAndDraPodsAlone) {
  const std::string pods = PodYaml("dra", "cpu: 1", "resourceClaims: [{name: gpu}]") +
                           PodYaml("gated", "cpu: 1", "schedulingGates: [{name: quota}]");
  EXPECT_THAT(PlanFor(PoolOf("p", "m5.large") + pods).reasons,
              ElementsAre(HasSubstr("dynamic resource allocation"), HasSubstr("scheduling gate")));
}

TEST(Plan, ClaimNamesAreCutAndHashedPast253Characters) {
  EXPECT_EQ(ClaimName("ml", "trainer"), "ml-trainer");
  EXPECT_EQ(ClaimName("ml", std::string(250, 'x')), "ml-" + std::string(250, 'x'));
  EXPECT_EQ(ClaimName("ml", std::string(251, 'x')), "ml-" + std::string(239, 'x') + "-62e38fbfb1");
}

std::string Worker(const std::string& name, const std::string& labels = "") {
  return NodeYaml(name, "cpu: 16, memory: 60Gi", "node.kubernetes.io/instance-type: m5.4xlarge, " + labels);
}

std::string Running(const std::string& name, const std::string& node, const std::string& cpu,
                    const std::string& spec = "") {
  return PodYaml(name, "cpu: " + cpu, "nodeName: " + node + ", " + spec, kOwned);
}

Lines Advice(const std::string& yaml) {
  const auto snapshot = ClusterFrom(kClass + yaml);
  const Consolidation result = Consolidate(*snapshot, 0);
  Lines lines;
  for (const auto& each : result.removals) {
    lines.push_back(
        fmt::format("{} {} {:.3f}", each.replaced ? "replace" : "drain", each.node->node->name, each.saving));
  }
  for (const auto& each : result.kept) lines.push_back(each.node->node->name + ": " + each.reason);
  return lines;
}

TEST(Consolidate, DrainsEmptyNodesAndThenTheLeastUsed) {
  EXPECT_THAT(Advice(Worker("busy") + Worker("empty") + Worker("quiet") + Running("a", "busy", "9") +
                     Running("b", "quiet", "1")),
              ElementsAre("drain empty 0.768", "drain quiet 0.768", HasSubstr("busy: its room is needed")));
}

TEST(Consolidate, ReplacesANodeWithACheaperOneUnlessItIsSpot) {
  const std::string rest = PoolOf("p", "m5.large, m5.xlarge") + Running("a", "n", "3");
  EXPECT_THAT(Advice(Worker("n") + rest), ElementsAre("replace n 0.576"));
  EXPECT_THAT(Advice(Worker("n", "karpenter.sh/capacity-type: spot") + rest),
              ElementsAre(HasSubstr("no price to compare")));
}

TEST(Consolidate, SpendsABudgetOnceAcrossAllNodes) {
  const auto drained = [](const std::string& limit) {
    std::string yaml =
        "---\n{kind: PodDisruptionBudget, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, " + limit +
        "}}\n";
    for (const std::string name : {"a", "b", "c", "d", "e"}) yaml += Worker(name) + Running(name, name, "1");
    return std::ranges::count_if(Advice(yaml), [](const std::string& line) { return line.starts_with("drain"); });
  };
  EXPECT_EQ(drained("maxUnavailable: 0"), 0);
  EXPECT_EQ(drained("maxUnavailable: 30%"), 2);
  EXPECT_EQ(drained("minAvailable: 4"), 1);
  EXPECT_EQ(drained("minAvailable: 30%"), 3);
}

TEST(Consolidate, MovesNoPodUntilTheBudgetsHaveLoaded) {
  Store store(PolicyFrom(""), TestCatalogs());
  PutAll(store, Worker("a") + Running("a", "a", "1") + Worker("b") + Running("b", "b", "1"));
  EXPECT_EQ(Consolidate(*store.Publish(), 0).removals.size(), 1);
  store.SetSource(Kind::kDisruptionBudget, Source::kLoading);
  EXPECT_THAT(Consolidate(*store.Publish(), 0).removals, IsEmpty());
}

TEST(Consolidate, KeepsWhatMustNotMove) {
  const std::string other = Worker("z", "topology.kubernetes.io/zone: b") + PodYaml("anchor", "cpu: 1", "nodeName: z");
  const std::map<std::string, std::string> cases = {
      {PodYaml("a", "cpu: 1", "nodeName: n"), "has no controller"},
      {PodYaml("a", "cpu: 1", "nodeName: n", kOwned + ", annotations: {karpenter.sh/do-not-disrupt: 'true'}"),
       "do-not-disrupt"},
      {Running("a", "n", "1", "volumes: [{persistentVolumeClaim: {claimName: data}}]"), "fits on no other node"},
      {PodYaml("pending", "cpu: 16"), "needed for pending"}};
  for (const auto& [pod, reason] : cases) {
    EXPECT_THAT(Advice(Worker("n", "topology.kubernetes.io/zone: a").append(other).append(pod)),
                ElementsAre(HasSubstr(reason), testing::_));
  }
}

}  // namespace
}  // namespace plimsoll
