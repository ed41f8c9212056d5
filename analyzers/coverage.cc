// What the report could not see, and what it therefore leaves out.
#include "analyzers/coverage.h"

#include <fmt/core.h>

#include "analyzers/checks.h"

namespace plimsoll {
namespace {

std::string_view Consequence(const KindInfo& info) {
  if (info.kind == Kind::kPod) return "Pending pods, policy violations and idle accelerators are left out";
  if (info.kind == Kind::kNodeClaim) return "estimation-accuracy and repeated launches are left out";
  if (info.kind == Kind::kDaemonSet) return "device plugins go unchecked, memory is overstated and fit is unknown";
  if (info.kind == Kind::kConfigMap) return "cluster-autoscaler cannot be ruled out";
  if (info.kind == Kind::kEvent) return "failed launches are not known";
  if (info.kind == Kind::kNamespace) return "default tiers are not known";
  return info.bounds_verdicts ? "pools may be missing and fit is unknown" : "";
}

}  // namespace

std::vector<std::string> UnreadableKinds(const Snapshot& snapshot) {
  std::vector<std::string> kinds;
  for (const KindInfo& info : AllKinds()) {
    if (IsUnreadable(snapshot, info.kind)) {
      kinds.push_back(fmt::format("{} ({})", info.plural, Name(snapshot.SourceOf(info.kind))));
    }
  }
  return kinds;
}

void AnalyzeCoverage(const Survey& survey, const Observer& report) {
  bool complete = true;
  for (const KindInfo& info : AllKinds()) {
    const Source source = survey.snapshot.SourceOf(info.kind);
    Observation seen{.subject = fmt::format("Kind/{}", info.name)};
    seen.Set("state", std::string(Name(source)));
    if (IsUnreadable(survey.snapshot, info.kind) && !Consequence(info).empty()) {
      complete = false;
      seen.Note(Severity::kWarning,
                fmt::format("Cannot read {} ({}): {}.", info.plural, Name(source), Consequence(info)),
                source == Source::kForbidden
                    ? fmt::format("Grant list on {}{}{}.", info.plural, info.group.empty() ? "" : ".", info.group)
                    : "");
    } else if (source == Source::kAbsent && (info.kind == Kind::kNodePool || info.kind == Kind::kNodeClaim)) {
      seen.Note(Severity::kInfo, fmt::format("The cluster does not serve {}.{}, so there are none to report on.",
                                             info.plural, info.group));
    }
    if (!seen.message.empty()) report(std::move(seen));
  }
  const Inventory::Doubts& doubts = survey.snapshot.inventory->doubts();
  const std::string& doubt = doubts.blind.empty() ? doubts.partial : doubts.blind;
  if (!complete || doubt.empty()) return;
  Observation seen{.subject = "Cluster"};
  seen.Note(Severity::kWarning, fmt::format("No pod can be proven not to fit: {}.", doubt));
  report(std::move(seen));
}

}  // namespace plimsoll
