// An extended resource that no node or pool offers at all.
#include <fmt/core.h>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/shortfall.h"
#include "webhook/wording.h"

namespace plimsoll {

std::optional<Problem> ResourceUnavailable(const Case& given) {
  if (!given.Never()) return std::nullopt;
  for (const auto& [name, amount] : given.demand.requests.others) {
    if (IsOffered(given.inventory, name)) continue;
    // A type alone implies a device, and then the type is what is wrong.
    if (!given.demand.accelerator.empty() && !OffersType(given.inventory, given.demand.accelerator) &&
        IsAcceleratorResource(name)) {
      continue;
    }
    std::vector<std::string> offered = given.inventory.resources();
    std::erase_if(offered, IsReclaimed);
    return Problem{.message = fmt::format("no node or pool offers {}.", Quoted(name)),
                   .fix = ChooseFrom(name, offered, "The cluster has"),
                   .mendable = true};
  }
  return std::nullopt;
}

}  // namespace plimsoll
