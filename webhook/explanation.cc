#include "webhook/explanation.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "analyzers/alike_pods.h"
#include "analyzers/headroom.h"
#include "analyzers/shares.h"
#include "analyzers/survey.h"
#include "model/text.h"
#include "webhook/wording.h"

namespace plimsoll {
namespace {

const Pod* FindOnNode(const NodeState& state, std::string_view ns, std::string_view name) {
  const auto pod =
      std::ranges::find_if(state.pods, [&](const auto& each) { return each->name == name && each->ns == ns; });
  return pod == state.pods.end() ? nullptr : pod->get();
}

// The cluster with this pool alone. That other pools may be hidden says nothing about this one.
Snapshot Isolate(Snapshot snapshot, const SurveyedPool& pool) {
  snapshot.inventory =
      std::make_shared<const Inventory>(pool.groups, Inventory::Doubts{.blind = snapshot.inventory->doubts().blind});
  return snapshot;
}

std::vector<std::string> Misses(const Demand& demand, const Shape& shape) {
  const Mismatch mismatch = Compare(demand, shape);
  std::vector<std::string> reasons;
  for (const Shortfall& each : mismatch.shortfalls) {
    if (each.offered == 0 && IsAcceleratorResource(each.resource)) return {"has no " + each.resource};
    reasons.push_back(fmt::format("{} {} > {}", each.resource, DescribeNeed(demand, each.resource),
                                  FormatAmount(each.resource, each.offered)));
  }
  const std::string& model = shape.machine->accelerator.type.model;
  if (mismatch.accelerator) {
    reasons.push_back(fmt::format("has {}, not {}", model.empty() ? "no named type" : model, demand.accelerator.model));
  }
  if (demand.terms.empty()) reasons.emplace_back("an empty node affinity matches no node");
  for (const std::string& key : UnmetKeys(demand, shape)) {
    const std::string value = LabelValueOn(shape, key);
    if (key == label::kNodeName || key == label::kHostname) {
      reasons.emplace_back("is not the node named");
    } else {
      reasons.push_back(value.empty() ? "has no suitable label " + key : fmt::format("has {}={}", key, value));
    }
  }
  for (const Taint& taint : mismatch.untolerated) reasons.push_back("is tainted " + Describe(taint));
  return reasons;
}

// Where the demand would go: a live node with room, else the cheapest launch, else any shape that holds it.
// Adds the arithmetic to `reasons`.
const Shape* FindHome(const Snapshot& alone, const Demand& demand, const Fit& fit, UnixSeconds now,
                      std::vector<std::string>& reasons) {
  const Shape* shape = fit.shape;
  if (fit.verdict == Verdict::kNow) {
    reasons.push_back(fmt::format("node {} has room", shape->machine->name));
  } else {
    const Wait wait = WaitOf(alone, demand, now);
    if (wait.launch != nullptr) shape = wait.launch;
    reasons.push_back(wait.launch != nullptr ? "needs a new node" : wait.reason);
  }
  demand.requests.ForEach([&](std::string_view resource, int64_t /*need*/) {
    if (resource == kPods) return;
    const bool live = fit.verdict == Verdict::kNow;
    const int64_t room = live ? alone.nodes.Find(shape->machine->name)->Free().Get(resource)
                              : Offered(*shape, resource, demand.standing);
    reasons.push_back(fmt::format("{} {} of {}{}", resource, DescribeNeed(demand, resource),
                                  FormatAmount(resource, room), live ? " free" : ""));
  });
  return shape;
}

PoolExplanation ExplainPool(const Snapshot& snapshot, const SurveyedPool& pool, const Workload& workload,
                            const Demand& demand, const Caller& caller, bool worth_a_fix) {
  const Snapshot alone = Isolate(snapshot, pool);
  const Fit fit = Judge(alone, demand);
  PoolExplanation row{.pool = pool.name, .verdict = fit.verdict};
  const Shape* shape =
      fit.Fits() ? FindHome(alone, demand, fit, caller.now, row.reasons) : NearestInPool(*alone.inventory, demand);
  if (fit.verdict == Verdict::kUnknown) row.reasons.push_back(fit.doubt);
  if (shape == nullptr) {
    if (row.reasons.empty()) row.reasons.emplace_back("matches no instance type");
    return row;
  }
  row.instance_type = TypeOrName(*shape);
  if (fit.verdict == Verdict::kNever) row.reasons = Misses(demand, *shape);
  if (const Tier* tier = ClosedTier(*snapshot.policy, *shape, workload, caller)) {
    row.reasons.push_back(
        fmt::format("tier {} is closed to namespace {}", Quoted(tier->name), Quoted(workload.pod.ns)));
  }
  if (fit.verdict == Verdict::kUnknown || (!fit.Fits() && !worth_a_fix)) return row;

  const std::optional<Remedy> remedy = FindRemedy(snapshot, *alone.inventory, workload, caller);
  if (!remedy) return row;
  row.fix = remedy->edits;
  row.usable = row.fix.empty();
  const Fit fixed = Judge(alone, remedy->demand);
  if (!fixed.Fits()) return row;  // With a device claim, say, there is no telling where it lands.
  std::vector<std::string> unused;
  const Shape& home = *FindHome(alone, remedy->demand, fixed, caller.now, unused);
  row.instance_type = TypeOrName(home);
  row.node_price = home.price;
  row.hourly_cost = home.price * DominantShare(remedy->demand.requests, home.Room());
  return row;
}

}  // namespace

Explanation ExplainWorkload(const Snapshot& snapshot, Workload workload, const Caller& caller) {
  Explanation explanation{workload.kind, workload.pod.ns, workload.pod.name, workload.replicas};
  const NodeState* state = workload.IsTemplate() ? nullptr : snapshot.nodes.Find(workload.pod.node);
  if (state != nullptr && FindOnNode(*state, workload.pod.ns, workload.pod.name) != nullptr) {
    explanation.running_on = workload.pod.node;
    workload.pod = Unbound(workload.pod);
  }
  const Admission admission = Admit(snapshot, workload, caller);
  const Demand& demand = admission.demand;
  explanation.decision = admission.decision;
  explanation.requests = demand.requests;
  explanation.sidecars = demand.sidecars;
  // A pod that takes no accelerator is not advised onto one, unless that is where its own selectors lead.
  const Shape* nearest = snapshot.inventory->FindNearest(demand);
  const bool aims_at_accelerators =
      demand.WantsDevices() || workload.IsDaemon() || (nearest != nullptr && nearest->machine->accelerator.Present());
  for (const SurveyedPool& pool : SurveyPools(snapshot)) {
    explanation.pools.push_back(
        ExplainPool(snapshot, pool, workload, demand, caller, aims_at_accelerators || !pool.IsForAccelerators()));
  }
  std::ranges::stable_sort(explanation.pools, {}, [](const PoolExplanation& row) {
    return std::tuple(!row.usable, row.fix.empty(), row.fix.size(), row.verdict, row.node_price == 0, row.hourly_cost);
  });
  return explanation;
}

std::optional<Workload> FindWorkload(const Snapshot& snapshot, Kind kind, std::string_view ns, std::string_view name) {
  if (kind != Kind::kPod) {
    const Workload* found =
        (kind == Kind::kDaemonSet ? snapshot.daemon_sets : snapshot.workloads).Find(StoreKey(kind, ns, name));
    return found != nullptr ? std::optional(*found) : std::nullopt;
  }
  const Pod* pod = snapshot.pending.Find(ns, name);
  snapshot.nodes.ForEach([&](const NodeState& state) {
    if (pod == nullptr) pod = FindOnNode(state, ns, name);
  });
  return pod != nullptr ? std::optional(Workload{"Pod", *pod}) : std::nullopt;
}

std::string DescribeFix(const std::vector<PodEdit>& fix) {
  std::string text;
  for (const PodEdit& edit : fix) text += (text.empty() ? "" : "; ") + Describe(edit);
  if (text.empty()) return text;
  text[0] = absl::ascii_toupper(text[0]);
  return text + ".";
}

}  // namespace plimsoll
