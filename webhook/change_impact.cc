#include "webhook/change_impact.h"

#include <fmt/core.h>

#include "model/text.h"
#include "webhook/pod_analyzers.h"

namespace plimsoll {
namespace {

std::string Headline(const std::vector<Stranded>& stranded) {
  return fmt::format("after this change, {} would fit on no node", Counted(stranded.size(), "workload"));
}

}  // namespace

std::optional<Finding> ChangeImpact(const Snapshot& snapshot, Kind kind, Object object) {
  const std::vector<Stranded> stranded = FindStranded(snapshot, kind, std::move(object));
  if (stranded.empty()) return std::nullopt;
  return Finding{kChangeImpactRule, Action::kWarn, Headline(stranded) + ".",
                 "Run plimsoll check on this manifest to list them."};
}

Finding NameStranded(const std::vector<Stranded>& stranded) {
  std::vector<std::string> names;
  names.reserve(stranded.size());
  for (const Stranded& each : stranded) {
    names.push_back(Printable(fmt::format("{} {}/{}", each.kind, each.ns, each.name)));
  }
  return {kChangeImpactRule, Action::kWarn, fmt::format("{}: {}.", Headline(stranded), Listed(names)),
          "Change those first, or keep a pool that holds them."};
}

std::string WhyStranded(const Snapshot& changed, const Stranded& stranded, UnixSeconds now) {
  const Snapshot settled = UnderPolicy(changed, FitRulesAlone(*changed.policy));
  const Decision decision = Admit(settled, {"Pod", stranded.sample}, {.now = now, .find_room = false}).decision;
  for (const Finding& finding : decision.findings) {
    if (finding.action == Action::kEnforce) return finding.Text();
  }
  return "it fits only in room that the changed DaemonSets have yet to take.";
}

}  // namespace plimsoll
