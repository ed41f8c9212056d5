// Why each pod that has no node is waiting.
#include <fmt/core.h>

#include <deque>

#include "analyzers/alike_pods.h"
#include "analyzers/headroom.h"
#include "model/text.h"
#include "webhook/admission.h"
#include "webhook/pod_analyzers.h"

namespace plimsoll {
namespace {

Observation Diagnose(const Snapshot& snapshot, const Pod& pod, UnixSeconds now) {
  const Demand demand = DemandOf(snapshot, pod);
  const Fit fit = Judge(snapshot, demand);
  Observation seen;
  seen.Set("verdict", std::string(Name(fit.verdict)));
  if (pod.spec->gated) {
    seen.Note(Severity::kInfo, "A scheduling gate holds it back.");
  } else if (fit.verdict == Verdict::kUnknown) {
    seen.Note(Severity::kInfo, fmt::format("Cannot tell whether it fits: {}.", fit.doubt));
  } else if (fit.verdict == Verdict::kNow) {
    std::string_view suspect = demand.foreign_scheduler ? "its own scheduler" : "the scheduler";
    if (pod.spec->has_volume_claims) suspect = "its volumes";
    if (!pod.placement->peer_rules.empty()) suspect = "its pod affinity or spread rules";
    seen.Note(Severity::kInfo, fmt::format("Node {} has room, so it waits on {}.", fit.shape->machine->name, suspect));
  } else if (fit.verdict == Verdict::kLater) {
    const Wait wait = WaitOf(snapshot, demand, now);
    seen.Note(wait.launch != nullptr ? Severity::kInfo : Severity::kWarning,
              fmt::format("No node has room; {}.", wait.reason));
  }
  if (fit.verdict == Verdict::kNever) {
    seen.Note(pod.spec->gated ? Severity::kWarning : Severity::kCritical, "It fits no node.");
  }
  if (fit.verdict == Verdict::kNow) return seen;
  for (const Finding& finding : Validate(snapshot, {"Pod", pod}, {.now = now, .find_room = false}).findings) {
    seen.Note(Severity::kWarning, fmt::format("{}: {}", finding.rule, finding.message), finding.fix);
  }
  return seen;
}

Observation Overdue(Observation seen, UnixSeconds limit) {
  seen.Note(Severity::kWarning, fmt::format("It has waited for over {}.", FormatAge(limit)));
  return seen;
}

}  // namespace

void AnalyzePendingPods(const Survey& survey, const Observer& report) {
  Policy policy = FitRulesAlone(survey.policy);
  policy.sidecars = {};  // These pods are past admission: their sidecars have come, or never will.
  const Snapshot snapshot = UnderPolicy(survey.snapshot, std::move(policy));
  const UnixSeconds limit = survey.policy.analysis.ready_within_seconds;
  struct Diagnosis {
    Observation fresh;
    Observation overdue;
  };
  std::deque<Diagnosis> diagnoses;
  AlikePods<const Diagnosis*> alike(*snapshot.policy);
  PodRollup rollup;
  snapshot.pending.ForEach([&](const Pod& pod) {
    if (pod.deleting) return;
    const Diagnosis* diagnosis = alike.Get(pod, [&] {
      const Observation seen = Diagnose(snapshot, pod, survey.now);
      return &diagnoses.emplace_back(Diagnosis{seen, Overdue(seen, limit)});
    });
    const bool overdue = diagnosis->fresh.severity < Severity::kWarning && !pod.spec->gated && pod.created != 0 &&
                         survey.now - pod.created > limit;
    rollup.Add(pod, overdue ? diagnosis->overdue : diagnosis->fresh);
  });
  rollup.Report(report);
  if (snapshot.pending.empty() && !IsUnreadable(snapshot, Kind::kPod)) {
    report({.subject = "Cluster", .message = "No pod is waiting for a node."});
  }
}

}  // namespace plimsoll
