// Plans for random clusters, held to a naive scheduler and to an exhaustive search. Neither uses the planner's code.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "analyzers/planning/consolidate.h"
#include "fit/requests.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

const std::string kZone(label::kZone);
const std::string kHost(label::kHostname);

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  int Below(int bound) { return static_cast<int>(engine_() % bound); }
  std::string Pick(const std::vector<std::string>& choices) { return choices[Below(static_cast<int>(choices.size()))]; }
  std::string Size() { return fmt::format("cpu: {}m, memory: {}Mi", 100 + Below(3500), 128 + Below(12'000)); }

 private:
  std::mt19937 engine_;
};

std::string PeerRules(Dice& dice, int app, int apps) {
  const auto term = [&](int of) {
    return fmt::format("topologyKey: {}, labelSelector: {{matchLabels: {{app: a{}}}}}", dice.Pick({kZone, kHost}), of);
  };
  const int other = dice.Below(3) == 0 ? dice.Below(apps) : app;
  std::string rules;
  if (const int kind = dice.Below(6); kind < 2) {
    rules = fmt::format("affinity: {{{}: {{requiredDuringSchedulingIgnoredDuringExecution: [{{{}}}]}}}}, ",
                        kind == 0 ? "podAffinity" : "podAntiAffinity", term(other));
  }
  if (dice.Below(3) > 0) return rules;
  return rules + fmt::format("topologySpreadConstraints: [{{maxSkew: {}, {}}}], ", 1 + dice.Below(2), term(other));
}

std::string RandomCluster(Dice& dice) {
  std::string yaml = NodeClassYaml("", "subnets: [{zone: a}, {zone: b}, {zone: c}]");
  for (int pool = 0; pool < 3; ++pool) {
    yaml += fmt::format(
        "---\n{{kind: NodePool, metadata: {{name: p{}}}, spec: {{weight: {}, limits: {{{}}}, template: {{spec: "
        "{{nodeClassRef: {{name: default}}, taints: [{}], requirements: [{}, {{key: {}, operator: In, values: "
        "[{}]}}]}}}}}}}}\n",
        pool, dice.Below(2), dice.Pick({"", "", "cpu: 48", "nodes: 4"}),
        pool == 2 ? "{key: t, effect: NoSchedule}" : "",
        OfTypes(dice.Pick({"m5.large, m5.2xlarge, c6g.xlarge", "r5.xlarge, c5.4xlarge, g5.xlarge", "m6g.large"})),
        kZone, dice.Pick({"a, b, c", "a, b", "c"}));
  }
  for (const std::string selector : {"", "topology.kubernetes.io/zone: b"}) {
    yaml += fmt::format(
        "---\n{{kind: DaemonSet, metadata: {{name: d{}}}, spec: {{template: {{spec: {{nodeSelector: {{{}}}, "
        "tolerations: "
        "[{{operator: Exists}}], containers: [{{resources: {{requests: {{cpu: 300m, memory: 300Mi}}}}}}]}}}}}}}}\n",
        selector.size(), selector);
  }
  const int nodes = dice.Below(7);
  for (int node = 0; node < nodes; ++node) {
    yaml += NodeYaml(fmt::format("n{}", node), "cpu: 16, memory: 60Gi",
                     fmt::format("{}: n{}, {}: {}, kubernetes.io/arch: amd64, karpenter.sh/capacity-type: on-demand, "
                                 "node.kubernetes.io/instance-type: m5.4xlarge",
                                 kHost, node, kZone, dice.Pick({"a", "b"})),
                     dice.Below(6) == 0 ? "unschedulable: true" : "");
  }
  const int apps = 2 + dice.Below(6);
  std::vector<int> running(nodes);
  for (int app = 0; app < apps; ++app) {
    const std::string size = dice.Size() + (dice.Below(12) == 0 ? ", nvidia.com/gpu: 1" : "");
    const std::string spec = PeerRules(dice, app, apps) +
                             dice.Pick({"", "tolerations: [{key: t, operator: Exists}], "}) + "nodeSelector: {" +
                             dice.Pick({"", "", "", kZone + ": b", "kubernetes.io/arch: amd64",
                                        "karpenter.sh/capacity-type: spot", "karpenter.sh/capacity-type: on-demand"}) +
                             "}";
    for (int replica = dice.Below(9); replica >= 0; --replica) {
      const int node = dice.Below(9);
      const bool bound = node < nodes && ++running[node] <= 4;
      yaml +=
          PodYaml(fmt::format("a{}-{}", app, replica), size, spec + (bound ? fmt::format(", nodeName: n{}", node) : ""),
                  fmt::format("labels: {{app: a{}}}, ownerReferences: [{{kind: Job, controller: true}}]", app));
    }
    yaml += fmt::format(
        "---\n{{kind: PodDisruptionBudget, metadata: {{name: a{0}}}, spec: {{selector: {{matchLabels: {{app: "
        "a{0}}}}}}}, "
        "status: {{observedGeneration: 1, disruptionsAllowed: {1}}}}}\n",
        app, dice.Below(5));
  }
  return yaml;
}

// Filters one pod at a time as kube-scheduler does. A planned node appears when its first pod does.
class NaiveScheduler {
 public:
  explicit NaiveScheduler(const Snapshot& snapshot) : snapshot_(snapshot) {
    snapshot.nodes.ForEach([&](const NodeState& state) {
      const Node& node = *state.node;
      Add(node.name, node.labels, node.taints, node.allocatable);
      for (const auto& pod : state.pods) Bind(*pod, nodes_[node.name]);
    });
  }

  void Remove(const std::string& name) { nodes_.erase(name); }

  // Returns what is wrong with the assignment; empty if nothing is.
  std::string Place(const Pod& pod, const PlannedNode& planned) {
    if (planned.is_new && !nodes_.contains(planned.name)) {
      if (std::string fault = Launch(planned); !fault.empty()) return fault;
    }
    if (!nodes_.contains(planned.name)) return "the node is gone";
    Box& box = nodes_[planned.name];
    if (!box.labels.Contains(pod.placement->node_selector)) return "selector";
    for (const Taint& taint : box.taints) {
      if (!Tolerates(pod.placement->tolerations, taint)) return "taint";
    }
    if (!Fits(EffectiveRequests(*pod.spec), box.free)) return "room";
    for (const PeerRule& rule : pod.placement->peer_rules) {
      if (!Satisfied(pod, rule, box)) return "its own rule on " + rule.topology_key;
    }
    for (const auto& [name, other] : nodes_) {
      for (const Pod* peer : other.pods) {
        for (const PeerRule& rule : peer->placement->peer_rules) {
          const bool together = other.labels.Get(rule.topology_key) == box.labels.Get(rule.topology_key);
          if (rule.kind == PeerRule::Kind::kAntiAffinity && together && Selects(rule, pod)) return "a peer's rule";
        }
      }
    }
    Bind(pod, box);
    return "";
  }

 private:
  struct Box {
    Labels labels;
    std::vector<Taint> taints;
    Resources free;
    std::vector<const Pod*> pods;
  };

  static bool Selects(const PeerRule& rule, const Pod& pod) { return Selector(*rule.selector).Matches(pod.labels); }

  static void Bind(const Pod& pod, Box& box) {
    box.free -= EffectiveRequests(*pod.spec);
    box.pods.push_back(&pod);
  }

  void Add(const std::string& name, const Labels& labels, const std::vector<Taint>& taints, Resources free) {
    snapshot_.daemon_sets.ForEach([&](const Workload& daemon) {
      if (labels.Contains(daemon.pod.placement->node_selector)) free -= EffectiveRequests(*daemon.pod.spec);
    });
    nodes_[name] = {labels.With({{kHost, name}}), taints, free};
  }

  std::string Launch(const PlannedNode& planned) {
    const NodePool& pool = *snapshot_.node_pools.Find(planned.pool);
    const InstanceType& type = *snapshot_.catalogs->Find(planned.instance_type);
    if (!Selector(pool.nodes.requirements).Matches(planned.labels)) return "outside its pool";
    if (planned.price != type.spec.price) return "price";
    launched_[pool.name] += type.capacity + Resources{.others = {{"nodes", 1}}};
    for (const auto& [resource, limit] : pool.limits) {
      if (launched_[pool.name].Get(resource) > limit) return "limit";
    }
    const Shape* shape = snapshot_.inventory->FindFit(
        Demand().IgnoringTaints(), Scope::Launchable([&](const Shape& each) { return each.machine == &type; }));
    Add(planned.name, planned.labels, pool.nodes.taints, shape->allocatable);
    return "";
  }

  bool Satisfied(const Pod& pod, const PeerRule& rule, const Box& box) const {
    std::map<std::string_view, int> counts;
    int total = 0;
    for (const auto& [name, other] : nodes_) {
      if (rule.kind == PeerRule::Kind::kSpread && !other.labels.Contains(pod.placement->node_selector)) continue;
      const auto count = std::ranges::count_if(other.pods, [&](const Pod* peer) { return Selects(rule, *peer); });
      counts[other.labels.Get(rule.topology_key)] += static_cast<int>(count);
      total += static_cast<int>(count);
    }
    const int here = counts.at(box.labels.Get(rule.topology_key));
    if (rule.kind == PeerRule::Kind::kAntiAffinity) return here == 0;
    if (rule.kind == PeerRule::Kind::kAffinity) return here > 0 || (total == 0 && Selects(rule, pod));
    int fewest = here;
    for (const auto& [domain, count] : counts) fewest = std::min(fewest, count);
    return here + (Selects(rule, pod) ? 1 : 0) - fewest <= rule.max_skew;
  }

  const Snapshot& snapshot_;
  std::map<std::string, Box> nodes_;
  std::map<std::string, Resources> launched_;
};

TEST(PlanProperty, TheSchedulerWouldAcceptEveryAssignment) {
  size_t placed = 0;
  size_t unplaced = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const auto snapshot = ClusterFrom(RandomCluster(dice));
    const std::vector<const Pod*> pods = WaitingPods(*snapshot);
    const Plan plan = MakePlan(*snapshot, pods, 0);
    NaiveScheduler scheduler(*snapshot);
    std::multiset<const Pod*> seen;
    for (const auto& [pod, node] : plan.assignments) {
      ASSERT_EQ(scheduler.Place(*pod, plan.nodes[node]), "") << "seed " << seed << ", pod " << pod->name;
      seen.insert(pod);
    }
    for (const Unplaced& each : plan.unplaced) seen.insert(each.pod);
    ASSERT_EQ(seen, std::multiset<const Pod*>(pods.begin(), pods.end())) << "seed " << seed;
    placed += plan.assignments.size();
    unplaced += plan.unplaced.size();
  }
  EXPECT_GT(placed, 2 * unplaced);
  EXPECT_GT(unplaced, 0);
}

TEST(PlanProperty, ConsolidationIsSchedulableWithinBudgetsAndSavesWhatItSays) {
  std::map<bool, int> removals;
  for (int seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    Store store(PolicyFrom(""), TestCatalogs());
    PutAll(store, RandomCluster(dice));
    store.Publish()->pending.ForEachKeyed([&](uint64_t key, const Pod&) { store.Erase(Kind::kPod, key); });
    const auto snapshot = store.Publish();
    const Consolidation result = Consolidate(*snapshot, 0);
    NaiveScheduler scheduler(*snapshot);
    std::map<std::string_view, int64_t> evictions;
    double saving = -result.destinations.HourlyCost();
    for (const Consolidation::Removal& removal : result.removals) {
      const std::string& name = removal.node->node->name;
      scheduler.Remove(name);
      ASSERT_EQ(removal.moves.size(), removal.node->pods.size()) << "seed " << seed;
      ASSERT_EQ(std::ranges::count(result.destinations.nodes, name, &PlannedNode::name), 0) << "seed " << seed;
      for (const auto& [pod, node] : removal.moves) {
        ASSERT_EQ(scheduler.Place(*pod, result.destinations.nodes[node]), "") << "seed " << seed << ", " << pod->name;
        const std::string_view app = pod->labels.Get("app");
        ASSERT_LE(++evictions[app], snapshot->budgets.Find("default", app)->disruptions_allowed) << "seed " << seed;
      }
      EXPECT_GT(removal.saving, 0);
      saving += removal.node->price;
      ++removals[removal.replaced];
    }
    EXPECT_NEAR(result.HourlySaving(), saving, 1e-9);
    EXPECT_EQ(result.removals.size() + result.kept.size(), snapshot->nodes.size());
  }
  EXPECT_GT(removals[false], 50);
  EXPECT_GT(removals[true], 20);
}

// The cheapest of all the ways to split the pods into groups, with at most one group on the live node.
double CheapestPossible(const Snapshot& snapshot, const std::vector<const Pod*>& pods) {
  constexpr double kImpossible = 1e9;
  const size_t everyone = (size_t{1} << pods.size()) - 1;
  std::vector<double> cheapest(everyone + 1, kImpossible);
  std::vector<size_t> fit_live = {0};
  cheapest[0] = 0;
  for (size_t group = 1; group <= everyone; ++group) {
    Demand together;
    int loners = 0;
    for (size_t i = 0; i < pods.size(); ++i) {
      if ((group >> i & 1) == 0) continue;
      together.requests += EffectiveRequests(*pods[i]->spec);
      together.RequireLabels(pods[i]->placement->node_selector);
      loners += static_cast<int>(pods[i]->placement->peer_rules.size());
    }
    if (loners <= 1) {
      snapshot.inventory->ForEachFit(together, [&](const Shape& shape) {
        if (shape.pool->IsLive()) return fit_live.push_back(group);
        if (shape.price > 0) cheapest[group] = std::min(cheapest[group], shape.price);
      });
    }
    for (size_t part = (group - 1) & group; part > 0; part = (part - 1) & group) {
      cheapest[group] = std::min(cheapest[group], cheapest[part] + cheapest[group ^ part]);
    }
  }
  double best = kImpossible;
  for (const size_t group : fit_live) best = std::min(best, cheapest[everyone ^ group]);
  return best;
}

TEST(PlanProperty, SmallPlansAreWithinFivePercentOfAnExhaustiveSearch) {
  double worst = 1;
  for (int seed = 0; seed < 150; ++seed) {
    Dice dice(seed);
    std::string types = "m5.2xlarge, m6g.2xlarge, g5.2xlarge";
    for (int i = 0; i < 8; ++i) {
      types += ", " + dice.Pick({"c5", "m5", "r5", "c6g", "r6g", "m6i"}) +
               dice.Pick({".large", ".xlarge", ".2xlarge", ".4xlarge"});
    }
    std::string yaml = NodeClassYaml("", "subnets: [{zone: a}, {zone: b}]") + NodePoolYaml("p", OfTypes(types));
    if (seed % 2 == 0) yaml += NodeYaml("live", "cpu: 4, memory: 12Gi", "kubernetes.io/arch: amd64, " + kZone + ": a");
    for (int pod = 2 + dice.Below(8); pod > 0; --pod) {
      const int kind = dice.Below(10);
      const std::string apart =
          "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " + kHost +
          ", labelSelector: {matchLabels: {app: loner}}}]}}";
      const std::string selector = dice.Pick({"", "", "", "kubernetes.io/arch: amd64", kZone + ": a", kZone + ": b"});
      yaml += PodYaml(fmt::format("p{}", pod), dice.Size() + (kind == 0 ? ", nvidia.com/gpu: 1" : ""),
                      "nodeSelector: {" + selector + "}, " + (kind > 7 ? apart : ""),
                      kind > 7 ? "labels: {app: loner}" : "");
    }
    const auto snapshot = ClusterFrom(yaml);
    const std::vector<const Pod*> pods = WaitingPods(*snapshot);
    const Plan plan = MakePlan(*snapshot, pods, 0);
    const double best = CheapestPossible(*snapshot, pods);
    ASSERT_TRUE(plan.unplaced.empty()) << "seed " << seed;
    EXPECT_GE(plan.HourlyCost(), best - 1e-9) << "seed " << seed;
    EXPECT_LE(plan.HourlyCost(), best * 1.05) << "seed " << seed;
    if (best > 0) worst = std::max(worst, plan.HourlyCost() / best);
  }
  RecordProperty("worst_ratio", std::to_string(worst));
}

}  // namespace
}  // namespace plimsoll
