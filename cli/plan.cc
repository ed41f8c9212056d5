#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "cli/author.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/plan_report.h"
#include "codec/pod.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "model/error.h"
#include "model/text.h"
#include "webhook/admission.h"

namespace plimsoll {
namespace {

constexpr int64_t kMostGivenPods = 200'000;

struct PlanOptions {
  Inputs inputs;
  std::vector<std::string> files;
  Author author;
  bool with_pending = false;
  bool consolidate = false;
  std::string format;
};

// Returns the workloads in the files. Their other objects, DaemonSets and NodePools among them, join the cluster.
std::vector<Workload> ReadGiven(const PlanOptions& options, Store& store) {
  std::vector<Workload> workloads;
  int64_t pods = 0;
  ForEachObjectIn(options.files, [&](Kind kind, Value object, const std::string& /*file*/) {
    if (!IsWorkload(kind)) return PutFromFile(store, kind, object);
    Workload workload = options.author.Decode(kind, object);
    if (kind == Kind::kDaemonSet) {
      object.Require("metadata").Require("name");  // It says which object is replaced.
      return store.Put(kind, std::move(workload));
    }
    if (workload.pod.finished || workload.IsOffspring() || workload.IsDaemon()) return;
    pods = SaturatingAdd(pods, workload.replicas);
    if (pods > kMostGivenPods) {
      object.Fail(fmt::format("this takes the plan past its limit of {} pods", kMostGivenPods));
    }
    workloads.push_back(std::move(workload));
  });
  return workloads;
}

// Empty if the pod is admitted.
std::string WhyDenied(const Decision& decision) {
  const auto found = std::ranges::find(decision.findings, Action::kEnforce, &Finding::action);
  return found == decision.findings.end() ? "" : "admission denies it: " + found->Text();
}

// The pods that the workloads would make, as admission would leave them. Those that it denies go to `denied`.
std::vector<const Pod*> AdmitAll(const Snapshot& snapshot, const std::vector<Workload>& workloads, const Caller& caller,
                                 std::deque<Pod>& storage, std::vector<Unplaced>& denied) {
  std::vector<const Pod*> admitted;
  for (const Workload& workload : workloads) {
    // Judged as a pod, since a template only gets a warning for some things that its pods are denied for.
    const Admission admission = Admit(snapshot, {.kind = "Pod", .pod = workload.pod}, caller);
    const std::string denial = WhyDenied(admission.decision);
    for (int64_t replica = 0; replica < workload.replicas; ++replica) {
      Pod& pod = storage.emplace_back(admission.mutated.pod);
      if (workload.IsTemplate()) pod.name += fmt::format("-{}", replica);
      if (denial.empty()) {
        admitted.push_back(&pod);
      } else {
        denied.push_back({&pod, denial});
      }
    }
  }
  return admitted;
}

// Admission's wording has the arithmetic and the fix.
void ExplainHopelessPods(const Snapshot& snapshot, const Caller& caller, Plan& plan) {
  for (Unplaced& each : plan.unplaced) {
    if (!each.never) continue;
    const Decision decision = Validate(snapshot, {.kind = "Pod", .pod = *each.pod}, caller);
    const auto strictest = std::ranges::max_element(decision.findings, {}, &Finding::action);
    if (strictest != decision.findings.end()) each.reason = strictest->Text();
  }
}

std::vector<std::string> NotesOn(const Snapshot& snapshot, const Plan& plan) {
  std::vector<std::string> notes;
  const auto note = [&](size_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) notes.push_back(fmt::format("{} {}", Counted(count, noun), rest));
  };
  const auto launches = [&](auto test) {
    return std::ranges::count_if(plan.nodes, [&](const PlannedNode& node) { return node.is_new && test(node); });
  };
  note(launches([](const PlannedNode& node) { return node.price == 0; }), "new node",
       "with no known price, left out of the cost; give prices with --catalog.");
  note(launches([](const PlannedNode& node) { return node.labels.Get(label::kCapacityType) == "spot"; }), "spot node",
       "priced as on demand, unless a NodeOverlay says otherwise.");
  note(launches([](const PlannedNode& node) { return node.labels.Get(label::kZone) == kUnforeseenValue; }), "new node",
       "in a pool whose zones are not known, taken to be one zone.");
  size_t starting = 0;
  snapshot.claims.ForEach([&](const NodeClaim& claim) { starting += claim.node.empty() ? 1 : 0; });
  note(starting, "NodeClaim", "still starting, with room that this plan does not count.");
  if (!snapshot.inventory->doubts().blind.empty()) notes.push_back(snapshot.inventory->doubts().blind + ".");
  if (std::string notice = PartialNotice(snapshot); !notice.empty()) notes.push_back(std::move(notice));
  return notes;
}

int PlanConsolidation(const PlanOptions& options) {
  if (!options.files.empty() || options.with_pending) {
    throw InputError("--consolidate works on the cluster as it is, and takes no workloads; give a dump with --cluster");
  }
  const auto snapshot = options.inputs.Load({Kind::kNodeClaim, Kind::kEvent, Kind::kDisruptionBudget});
  RequireKinds(*snapshot, {Kind::kPod}, "tell which nodes are in use");
  const Consolidation result = Consolidate(*snapshot, Now());
  std::vector<std::string> notes = NotesOn(*snapshot, result.destinations);
  const auto note = [&](auto test, std::string_view rest) {
    const size_t count = std::ranges::count_if(result.removals, [&](const auto& each) { return test(*each.node); });
    if (count > 0) notes.push_back(fmt::format("{} {}", Counted(count, "removed node"), rest));
  };
  note([](const NodeState& state) { return state.price == 0; }, "with no known price, left out of the saving.");
  note([](const NodeState& state) { return state.node->labels.Get(label::kCapacityType) == "spot"; },
       "on spot capacity, priced as on demand, which overstates the saving.");
  (options.format == "json" ? PrintConsolidationJson : PrintConsolidationText)(result, notes);
  return kExitClean;
}

int PlanLaunches(const PlanOptions& options) {
  Store store(options.inputs.LoadPolicy(), options.inputs.LoadCatalogs());
  options.inputs.Fill(store, {Kind::kNodeClaim, Kind::kEvent});
  const std::vector<Workload> workloads = ReadGiven(options, store);
  const std::shared_ptr<const Snapshot> snapshot = store.Publish();
  const Caller caller{.user = options.author.user, .now = Now(), .find_room = false};

  std::deque<Pod> given;
  std::vector<Unplaced> denied;
  std::vector<const Pod*> pods = AdmitAll(*snapshot, workloads, caller, given, denied);
  if (options.files.empty() || options.with_pending) {
    RequireKinds(*snapshot, {Kind::kPod}, "tell which pods are waiting");
    const std::vector<const Pod*> pending = WaitingPods(*snapshot);
    pods.insert(pods.begin(), pending.begin(), pending.end());
  }
  Plan plan = MakePlan(*snapshot, pods, caller.now);
  ExplainHopelessPods(*snapshot, caller, plan);
  plan.unplaced.insert(plan.unplaced.begin(), denied.begin(), denied.end());
  std::vector<std::string> notes = NotesOn(*snapshot, plan);
  if (given.empty() && !options.files.empty() && !options.with_pending) {
    notes.emplace_back("The files make no pods; add --pending to plan for the cluster's own.");
  }
  (options.format == "json" ? PrintPlanJson : PrintPlanText)(plan, notes);
  return plan.unplaced.empty() ? kExitClean : kExitFindings;
}

}  // namespace

Command PlanCommand() {
  const auto options = std::make_shared<PlanOptions>();
  return {"plan", "Show which nodes to launch for waiting pods, or to remove, and the cost",
          Flags{{"files", "PATH", &options->files, "Workloads to plan for, or - (default: the cluster's pending pods)"},
                {"--pending", "", &options->with_pending, "Plan for the pending pods as well as the given workloads"},
                {"--consolidate", "", &options->consolidate, "Propose nodes to drain or replace instead"},
                OutputFlag(options->format)} +
              options->author.Describe() + options->inputs.Describe(),
          [options] { return options->consolidate ? PlanConsolidation(*options) : PlanLaunches(*options); }};
}

}  // namespace plimsoll
