// Karpenter has just failed to launch every pool identity that the pod fits. It is admitted, since capacity returns.
#include <fmt/core.h>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/wording.h"

namespace plimsoll {

std::optional<Problem> PoolBlocked(const Case& given) {
  if (given.snapshot.failed_launches.empty() || !given.fit.Fits() || !given.demand.WantsDevices()) return std::nullopt;
  const auto open = [&](const Shape& shape) {
    return !given.snapshot.IsBlocked(PoolIdentity(shape.machine->accelerator), given.subject.now);
  };
  const Shape* blocked = given.inventory.FindFit(given.demand, Scope::Launchable());
  if (blocked == nullptr || given.inventory.FindFit(given.demand, Scope::Launchable(open)) != nullptr ||
      Judge(given.snapshot, given.demand).verdict == Verdict::kNow) {
    return std::nullopt;
  }
  const auto usable = [&](const Shape& shape) { return open(shape) && !InForbiddenTier(given, shape); };
  const Shape* other =
      given.inventory.FindFit(given.demand.IgnoringLabels().IgnoringTaints(), Scope::Launchable(usable));
  return Problem{fmt::format("the cloud had no capacity for {} a moment ago, so the pod may wait.",
                             PoolIdentity(blocked->machine->accelerator)),
                 other == nullptr ? "No other pool fits it; wait, or ask for fewer devices."
                                  : fmt::format("Pool {} has {}.", Quoted(other->pool->name),
                                                PoolIdentity(other->machine->accelerator)),
                 Action::kWarn};
}

}  // namespace plimsoll
