// No pool offers the accelerator type in the pod's label.
#include <fmt/core.h>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/wording.h"

namespace plimsoll {

std::optional<Problem> AcceleratorTypeUnknown(const Case& given) {
  if (!given.Never() || given.demand.accelerator.empty() || OffersType(given.inventory, given.demand.accelerator)) {
    return std::nullopt;
  }
  const std::string_view typed = AcceleratorTypeLabel(given.pod);
  return Problem{.message = fmt::format("no pool offers accelerator type {}.", Quoted(typed)),
                 .fix = ChooseFrom(given.demand.accelerator.model, OfferedTypes(given.inventory), "The cluster has"),
                 .mendable = true};
}

}  // namespace plimsoll
