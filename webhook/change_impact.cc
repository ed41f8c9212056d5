#include "webhook/change_impact.h"

#include <fmt/core.h>

#include "analyzers/impact.h"
#include "model/text.h"

namespace plimsoll {

std::optional<Finding> ChangeImpact(const Snapshot& snapshot, Kind kind, Object object) {
  const std::vector<Stranded> stranded = FindStranded(snapshot, kind, std::move(object));
  if (stranded.empty()) return std::nullopt;
  return Finding{kChangeImpactRule, Action::kWarn,
                 fmt::format("after this change, {} would fit on no node.", Counted(stranded.size(), "workload")),
                 "Run plimsoll check on this manifest to list them."};
}

}  // namespace plimsoll
