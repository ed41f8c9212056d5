// Seeded random clusters and pods, compared with the slow and obvious way to the same answer.
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "cluster/demand.h"
#include "tests/unit/admitted.h"

namespace plimsoll {
namespace {

class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  int Below(int bound) { return static_cast<int>(random_() % bound); }
  std::string Number(int bound) { return std::to_string(Below(bound)); }
  std::string Pick(const std::vector<std::string>& choices) { return choices[Below(static_cast<int>(choices.size()))]; }

  std::string Requirement() {
    return "{key: " +
           Pick({"team, operator: In, values: [a]", "team, operator: NotIn, values: [a, b]",
                 "team, operator: DoesNotExist", "kubernetes.io/arch, operator: In, values: [arm64]",
                 "kubernetes.io/arch, operator: NotIn, values: [arm64]",
                 "karpenter.k8s.aws/instance-cpu, operator: Gt, values: ['" + Number(96) + "']",
                 "karpenter.k8s.aws/instance-cpu, operator: Lt, values: ['" + Number(96) + "']",
                 "karpenter.k8s.aws/instance-gpu-name, operator: Exists",
                 "karpenter.k8s.aws/instance-gpu-name, operator: NotIn, values: [t4]",
                 "karpenter.k8s.aws/instance-category, operator: In, values: [c, g]",
                 "topology.kubernetes.io/zone, operator: In, values: [z1]"}) +
           "}";
  }
  std::string Taints() {
    return Pick({"", "", "taints: [{key: a, effect: NoSchedule}]", "taints: [{key: b, effect: NoExecute}]"});
  }
  std::string Requests() {
    return "cpu: " + Number(1 << Below(9)) + ", memory: " + Number(1 << Below(12)) + "Gi, " +
           Pick({"", "", "nvidia.com/gpu: " + Number(10), "amd.com/gpu: 1", "kubernetes.io/batch-cpu: 20000"});
  }
  std::string Placement() {
    const std::string terms =
        Pick({"{matchExpressions: [" + Requirement() + "]}",
              "{matchExpressions: [" + Requirement() + ", " + Requirement() + "]}, {}",
              "{matchExpressions: [" + Requirement() + "]}, {matchExpressions: [" + Requirement() + "]}"});
    return Pick({"", AffinityYaml(terms) + ", "}) + Pick({"", "priority: 5, "}) +
           Pick({"", "tolerations: [{key: a}]", "tolerations: [{operator: Exists}]"});
  }

  std::string Pod(const std::string& name, const std::string& more = "") {
    return PodYaml(name, Requests(), more + Placement(),
                   Pick({"", "", "", "labels: {plimsoll.dev/accelerator-type: " + Pick({"t4", "a10g", "h100"}) + "}"}));
  }
  std::string Node(const std::string& name) {
    const bool gpus = Below(3) == 0;
    return NodeYaml(name,
                    "cpu: " + Pick({"4", "64"}) + ", memory: " + Pick({"14Gi", "15Gi", "256Gi"}) +
                        (gpus ? ", nvidia.com/gpu: 4" : ""),
                    Pick({"", "team: a, ", "team: c, "}) +
                        Pick({"", "karpenter.sh/nodepool: p0, node.kubernetes.io/instance-type: c6i.2xlarge, "}) +
                        (gpus ? "karpenter.k8s.aws/instance-gpu-name: t4" : ""),
                    Taints());
  }
  std::string Pool(const std::string& name) {
    return NodePoolYaml(name, Requirement() + ", " + Requirement(), Taints());
  }
  std::string Daemon() { return ControllerYaml("DaemonSet", "cpu: 1, memory: " + Number(4) + "Gi", Placement()); }

  std::string Cluster() {
    std::string yaml = NodeClassYaml() + Pool("p0") + Pool("p1") + Daemon();
    for (int i = 0; i < 150; ++i) yaml += Node("n" + std::to_string(i));
    return yaml;
  }

 private:
  std::mt19937_64 random_;
};

TEST(EngineProperty, TheIndexFindsExactlyWhatComparingEveryShapeFinds) {
  Dice dice(1);
  std::map<bool, int> outcomes;
  for (int round = 0; round < 8; ++round) {
    const auto snapshot = ClusterFrom(dice.Cluster());
    for (int i = 0; i < 150; ++i) {
      const std::string pod = dice.Pod("pod");
      const Demand demand = DemandOf(*snapshot, WorkloadFrom(pod));
      std::set<const Shape*> expected;
      bool any_selected = false;
      for (const auto& group : snapshot->inventory->groups()) {
        for (const Shape& shape : group->shapes()) {
          const Mismatch mismatch = Compare(demand, shape);
          if (mismatch.None()) expected.insert(&shape);
          any_selected |= !mismatch.labels && !mismatch.accelerator;
        }
      }
      std::set<const Shape*> found;
      snapshot->inventory->ForEachFit(demand, [&](const Shape& shape) { found.insert(&shape); });
      ASSERT_EQ(found, expected) << pod;
      const Shape* nearest = snapshot->inventory->FindNearest(demand);
      ASSERT_EQ(nearest != nullptr, any_selected) << pod;
      ASSERT_EQ(expected.contains(nearest), !expected.empty()) << pod;
      ++outcomes[expected.empty()];
    }
  }
  EXPECT_GT(std::min(outcomes[true], outcomes[false]), 200);
}

TEST(EngineProperty, APodIsDeniedExactlyWhenItsVerdictIsNever) {
  Dice dice(2);
  int denied = 0;
  for (int round = 0; round < 10; ++round) {
    const auto snapshot = ClusterFrom(dice.Cluster());
    for (int i = 0; i < 300; ++i) {
      const std::string pod = dice.Pod("pod", dice.Below(10) == 0 ? "nodeName: n1, " : "");
      const Decision decision = Admit(*snapshot, WorkloadFrom(pod), {}).decision;
      ASSERT_EQ(decision.Allowed(), decision.verdict != Verdict::kNever) << pod << Describe(decision);
      denied += decision.Allowed() ? 0 : 1;
    }
  }
  EXPECT_GT(denied, 500);
}

// Everything that readers see, in a form that does not depend on the order of events.
std::multiset<std::string> Contents(const Snapshot& snapshot) {
  std::multiset<std::string> lines;
  const auto add = [&](std::string line, const Resources& amounts) {
    amounts.ForEach(
        [&](std::string_view name, int64_t amount) { line += " " + std::string(name) + "=" + std::to_string(amount); });
    lines.insert(line);
  };
  snapshot.nodes.ForEach(
      [&](const NodeState& each) { add("node " + each.node->name + " in " + each.pool, each.requested); });
  snapshot.pending.ForEach([&](const Pod& each) { lines.insert("pending " + each.name); });
  snapshot.pools.ForEach([&](const PoolState& each) { add("pool " + each.name, each.requested + each.allocatable); });
  for (const JobShare& each : *snapshot.mix) {
    lines.insert("job " + std::to_string(each.job.memory) + " " + std::to_string(each.share));
  }
  for (const auto& group : snapshot.inventory->groups()) {
    for (const Shape& shape : group->shapes()) {
      add("shape " + shape.pool->name + " " + shape.machine->name + " " + std::to_string(shape.pool->taints.size()),
          shape.Room());
    }
  }
  return lines;
}

TEST(StoreProperty, AnyHistoryGivesWhatLoadingItsEndWouldAndLeavesOldSnapshotsAlone) {
  Dice dice(3);
  Store store(PolicyFrom(""), TestCatalogs());
  std::map<std::pair<Kind, std::string>, std::string> present;
  auto earlier = store.Publish();
  auto earlier_contents = Contents(*earlier);
  for (int step = 1; step <= 1200; ++step) {
    const int roll = dice.Below(20);
    std::pair<Kind, std::string> id{Kind::kPod, "pod" + dice.Number(40)};
    std::string yaml = dice.Pod(id.second, dice.Pick({"", "nodeName: n" + dice.Number(12) + ", "}));
    if (roll < 6) yaml = dice.Node((id = {Kind::kNode, "n" + dice.Number(12)}).second);
    if (roll == 6) yaml = dice.Pool((id = {Kind::kNodePool, "p" + dice.Number(2)}).second);
    if (roll == 7) std::tie(id, yaml) = std::pair(std::pair(Kind::kDaemonSet, "app"), dice.Daemon());
    if (roll == 8) {
      std::tie(id, yaml) = std::pair(std::pair(Kind::kEc2NodeClass, "default"),
                                     NodeClassYaml("kubelet: {maxPods: " + dice.Number(99) + "}"));
    }
    if (dice.Below(4) == 0) {
      store.Erase(id.first, StoreKey(id.first, id.first == Kind::kPod || id.first == Kind::kDaemonSet ? "default" : "",
                                     id.second));
      present.erase(id);
    } else {
      PutAll(store, present[id] = yaml);
    }
    if (dice.Below(3) == 0) store.Publish();
    if (step % 30 != 0) continue;
    std::string all;
    for (const auto& entry : present) all += entry.second;
    ASSERT_EQ(Contents(*earlier), earlier_contents) << "step " << step;
    earlier = store.Publish();
    earlier_contents = Contents(*earlier);
    ASSERT_EQ(earlier_contents, Contents(*ClusterFrom(all))) << "step " << step;
  }
}

}  // namespace
}  // namespace plimsoll
