// For each NodeClaim: what was asked for against what was launched, and how long the node took to become ready.
#include <fmt/core.h>

#include <array>

#include "analyzers/checks.h"

namespace plimsoll {
namespace {

struct RatioKeys {
  std::string_view resource;
  std::string_view requested_over_actual;
  std::string_view actual_over_requested;
};
constexpr std::array kRatios = {RatioKeys{kCpu, "cpuRequestedOverActual", "cpuActualOverRequested"},
                                RatioKeys{kMemory, "memoryRequestedOverActual", "memoryActualOverRequested"}};

void NoteSize(const Survey& survey, const NodeClaim& claim, const RatioKeys& keys, Observation& seen) {
  const std::string_view resource = keys.resource;
  const NodeState* state = survey.snapshot.nodes.Find(claim.node);
  const int64_t requested = claim.requested.Get(resource);
  // The claim's status is Karpenter's estimate; the node knows better.
  int64_t allocatable = state != nullptr ? state->node->allocatable.Get(resource) : 0;
  if (allocatable == 0) allocatable = claim.allocatable.Get(resource);
  const int64_t actual = claim.capacity.Get(resource) > 0 ? claim.capacity.Get(resource) : allocatable;
  if (requested <= 0 || actual <= 0) return;
  const double share = static_cast<double>(requested) / static_cast<double>(actual);
  seen.Set(keys.requested_over_actual, share);
  seen.Set(keys.actual_over_requested, Tidy(1 / share));
  const std::string asked = fmt::format("Asked for {} {}", FormatAmount(resource, requested, Round::kUp), resource);
  const Analysis& limits = survey.policy.analysis;
  if (allocatable > 0 && requested > allocatable) {
    seen.Note(Severity::kCritical,
              fmt::format("{}, but the node offers {}: the pods that it was launched for do not fit.", asked,
                          FormatAmount(resource, allocatable)),
              resource == kMemory ? "Raise Karpenter's vmMemoryOverheadPercent." : "Check the class's reservations.");
    return;
  }
  const bool oversized = share < limits.min_request_ratio || 1 / share > limits.max_actual_ratio;
  seen.Note(oversized ? Severity::kWarning : Severity::kOk,
            fmt::format("{} of {} ({:.3g}%).", asked, FormatAmount(resource, actual), 100 * share),
            oversized ? "Allow smaller instance types in its pool." : "");
}

void NoteReadiness(const Survey& survey, const NodeClaim& claim, Observation& seen) {
  const UnixSeconds start = claim.launched != 0 ? claim.launched : claim.created;
  if (start == 0) return;
  const UnixSeconds took = (claim.initialized != 0 ? claim.initialized : survey.now) - start;
  const bool slow = took > survey.policy.analysis.ready_within_seconds;
  if (claim.initialized != 0) {
    seen.Set("readySeconds", took);
    seen.Note(slow ? Severity::kWarning : Severity::kOk, fmt::format("Ready {} after launch.", FormatAge(took)));
    return;
  }
  seen.Set("waitingSeconds", took);
  const bool launched = claim.launched != 0;
  seen.Note(slow ? Severity::kWarning : Severity::kInfo,
            fmt::format("Not {} after {}.", launched ? "ready" : "launched", FormatAge(took)),
            slow && launched ? "Look for a missing device plugin, or a startup taint that nothing lifts." : "");
}

}  // namespace

void AnalyzeEstimationAccuracy(const Survey& survey, const Observer& report) {
  survey.snapshot.claims.ForEach([&](const NodeClaim& claim) {
    Observation seen{.subject = "NodeClaim/" + claim.name, .pool = std::string(claim.labels.Get(label::kNodePool))};
    seen.Set("instanceType", std::string(claim.labels.Get(label::kInstanceType)));
    for (const RatioKeys& keys : kRatios) NoteSize(survey, claim, keys, seen);
    NoteReadiness(survey, claim, seen);
    if (seen.message.empty()) seen.Note(Severity::kInfo, "It reports no size yet.");
    report(std::move(seen));
  });
}

}  // namespace plimsoll
