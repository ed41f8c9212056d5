// The nodes that suit the pod have taints that it does not tolerate.
#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/wording.h"

namespace plimsoll {

std::optional<Problem> TolerationMissing(const Case& given) {
  const std::vector<Taint>& taints = given.fit.mismatch.untolerated;
  // Where the nearest node lacks the devices too, its taints are beside the point.
  const bool lacks_devices =
      std::ranges::any_of(given.fit.mismatch.shortfalls, [](const Shortfall& each) { return each.offered == 0; });
  if (!given.Never() || taints.empty() || lacks_devices || InForbiddenTier(given, *given.fit.shape)) {
    return std::nullopt;
  }
  std::string fix = "Add to spec.tolerations: " + DescribeTolerationsFor(taints);
  for (const Tier& tier : given.policy.tiers) {
    if (given.pod.labels.Find(label::kTier) || !InTier(tier, *given.fit.shape)) continue;
    if (!std::ranges::all_of(taints,
                             [&](const Taint& taint) { return Tolerates(TolerationsFor(tier.taints), taint); })) {
      continue;
    }
    fix += fmt::format(", or add the label {}: {}", label::kTier, tier.name);
    break;
  }
  return Problem{.message = fmt::format("needs pool {}, but does not tolerate its taint {}.",
                                        Quoted(given.fit.shape->pool->name), Listed(DescribeEach(taints))),
                 .fix = fix + ".",
                 .mendable = true};
}

}  // namespace plimsoll
