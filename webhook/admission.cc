#include "webhook/admission.h"

#include <fmt/core.h>

#include <algorithm>

#include "fit/requests.h"
#include "model/text.h"
#include "webhook/rule.h"

namespace plimsoll {
namespace {

Decision RunRules(const Snapshot& snapshot, const Workload& workload, const Demand& demand, const Caller& caller,
                  bool resize) {
  const Fit fit = Judge(snapshot, demand, caller.find_room);
  Decision decision{.verdict = fit.verdict};
  // The kubelet runs a mirror pod whatever admission says, and a refused DaemonSet pod can leave a node with no
  // network.
  if (workload.pod.mirror || workload.pod.IsDaemon()) return decision;
  const Subject subject = SubjectOf(workload.pod, caller);
  const Case given{snapshot, *snapshot.policy, *snapshot.inventory, workload, workload.pod, subject, demand, fit};
  for (const Rule& rule : AllRules()) {
    std::optional<Problem> problem = resize && !rule.on_resize ? std::nullopt : rule.check(given);
    if (!problem) continue;
    Action action = given.policy.ActionFor(rule.id, problem->usual, subject);
    const bool unproven = rule.id == kVerdictUnknownRule;
    if (workload.replicas == 0 || unproven || (problem->mendable && given.IsDraft())) {
      action = std::min(action, Action::kWarn);
    }
    if (action != Action::kOff) {
      decision.findings.push_back({rule.id, action, Printable(problem->message), Printable(problem->fix)});
    }
  }
  return decision;
}

Decision ValidateAsItStands(const Snapshot& snapshot, const Workload& workload, const Caller& caller, Demand& demand) {
  demand = DemandOf(snapshot, workload);
  if (demand.accelerator.empty() || !workload.pod.placement->affinity) {
    return RunRules(snapshot, workload, demand, caller, /*resize=*/false);
  }
  const Workload written{workload.kind, WithoutTypeAffinity(*snapshot.inventory, workload.pod), workload.replicas};
  demand = DemandOf(snapshot, written);
  return RunRules(snapshot, written, demand, caller, /*resize=*/false);
}

// As the API server's ExtendedResourceToleration plugin does, even for a count of zero.
void TolerateExtendedResources(Pod& pod) {
  Placement placement = *pod.placement;
  for (const Container& container : pod.spec->containers) {
    for (const auto& [name, milli] : container.requests) {
      if (name.find('/') == std::string::npos || name.find("kubernetes.io/") != std::string::npos) continue;
      const Toleration toleration = TolerationFor({.key = name});
      if (std::ranges::find(placement.tolerations, toleration) == placement.tolerations.end()) {
        placement.tolerations.push_back(toleration);
      }
    }
  }
  pod.placement = std::make_shared<const Placement>(std::move(placement));
}

// The spec alone, without what the kubelet still holds from before.
Pod AsAsked(Pod pod) {
  PodSpec spec = *pod.spec;
  spec.resize_infeasible = false;
  for (Container& container : spec.containers) container.held.clear();
  pod.spec = std::make_shared<const PodSpec>(std::move(spec));
  return pod;
}

}  // namespace

std::string Finding::Text() const { return fmt::format("{}: {} {}", rule, message, fix); }

bool Decision::Allowed() const {
  return std::ranges::find(findings, Action::kEnforce, &Finding::action) == findings.end();
}

Subject SubjectOf(const Pod& pod, const Caller& caller) { return {pod.ns, pod.labels, caller.user, caller.now}; }

Decision Validate(const Snapshot& snapshot, const Workload& workload, const Caller& caller) {
  if (workload.IsTemplate()) return Admit(snapshot, workload, caller).decision;
  Demand demand;
  return ValidateAsItStands(snapshot, workload, caller, demand);
}

Decision ValidateResize(const Snapshot& snapshot, const Workload& resized, const Pod& before, const Caller& caller) {
  const Workload workload{.kind = resized.kind, .pod = AsAsked(resized.pod)};
  const Resources asked = EffectiveRequests(*workload.pod.spec);
  const Resources had = EffectiveRequests(*AsAsked(before).spec);
  if (Fits(asked, had)) return {.verdict = Verdict::kNow};
  Demand demand = DemandOf(snapshot, workload);
  if (demand.bound) {
    // The kubelet's own test: labels and taints no longer matter, and neither do sidecars that never came.
    demand = demand.IgnoringLabels().IgnoringTaints().IgnoringResources();
    demand.requests = {.cpu = asked.cpu > had.cpu ? asked.cpu : 0,
                       .memory = asked.memory > had.memory ? asked.memory : 0};
    demand.overhead = RuntimeOverhead(*workload.pod.spec);
    demand.Require({{std::string(label::kNodeName), Operator::kIn, {workload.pod.node}}});
  }
  return RunRules(snapshot, workload, demand, caller, /*resize=*/true);
}

Admission Admit(const Snapshot& snapshot, const Workload& workload, const Caller& caller) {
  Admission admission{.mutation = PlanMutation(snapshot, workload, SubjectOf(workload.pod, caller)),
                      .mutated = workload};
  Workload& mutated = admission.mutated;
  mutated.pod = Apply(admission.mutation, workload.pod);
  if (snapshot.policy->extended_resource_tolerations) TolerateExtendedResources(mutated.pod);
  admission.decision = ValidateAsItStands(snapshot, mutated, caller, admission.demand);
  return admission;
}

}  // namespace plimsoll
