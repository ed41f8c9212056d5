// The pod selects a label that nodes gain only after boot, so it runs on a warm node but never causes a launch.
#include <fmt/core.h>

#include "fit/boot_labels.h"
#include "model/text.h"
#include "webhook/rules/checks.h"

namespace plimsoll {

std::optional<Problem> ScaleFromZero(const Case& given) {
  if (given.demand.bound || given.workload.IsDaemon() || given.Never()) return std::nullopt;
  const Shape* shape = FindOnceBooted(given.inventory, given.demand);
  if (shape == nullptr || given.inventory.FindFit(given.demand, Scope::Launchable()) != nullptr) return std::nullopt;
  std::vector<std::string> keys;
  for (const Selector& term : given.demand.terms) {
    for (const Selector::Constraint& each : term.constraints()) {
      if (IsBootLabel(each.key)) keys.push_back(Printable(each.key));
    }
  }
  SortUnique(keys);
  const Accelerator& accelerator = shape->machine->accelerator;
  const bool has_equivalent = given.demand.WantsDevices() && !accelerator.label_key.empty();
  return Problem{
      fmt::format("selects {}, which a node gains only after boot: it runs on a warm node, but cannot scale from zero.",
                  Listed(keys)),
      has_equivalent ? fmt::format("Select {}: {} instead.", accelerator.label_key, accelerator.label_value)
                     : fmt::format("Declare the label in pool {}.", Quoted(shape->pool->name)),
      Action::kWarn};
}

}  // namespace plimsoll
