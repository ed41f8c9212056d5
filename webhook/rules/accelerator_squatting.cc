// A pod that takes no accelerator tolerates an accelerator pool's taints, so it can occupy or launch a costly node.
#include <fmt/core.h>

#include "model/text.h"
#include "webhook/rules/checks.h"

namespace plimsoll {

std::optional<Problem> AcceleratorSquatting(const Case& given) {
  if (given.demand.WantsDevices() || given.demand.device_claims || given.demand.bound || given.workload.IsDaemon()) {
    return std::nullopt;
  }
  const auto guarded = [](const ShapeGroup& group) {
    return !group.pool().taints.empty() && !group.accelerators().empty();
  };
  const Shape* shape = given.inventory.FindFit(
      given.demand, {guarded, [](const Shape& each) { return each.machine->accelerator.Present(); }});
  if (shape == nullptr) return std::nullopt;
  return Problem{fmt::format("takes no accelerator, but tolerates {} and so can occupy pool {}.",
                             Describe(shape->pool->taints[0]), Quoted(shape->pool->name)),
                 "Remove the toleration, and any tier label or zero GPU count that adds it.", Action::kWarn};
}

}  // namespace plimsoll
