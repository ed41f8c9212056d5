// A GPU count with nothing to say which GPU.
#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/wording.h"

namespace plimsoll {
namespace {

bool PinsType(const Selector& term) {
  return std::ranges::any_of(term.constraints(), [](const Selector::Constraint& each) {
    // Under any prefix: the older beta label and EKS Auto Mode's say the same.
    const bool names_instance = each.key.ends_with("/instance-type") || each.key.ends_with("/instance-family");
    return each.values.Finite() != nullptr && (names_instance || IsAcceleratorLabel(each.key));
  });
}

}  // namespace

std::optional<Problem> AcceleratorTypeMissing(const Case& given) {
  const std::string_view resource = AcceleratorResourceIn(given.demand.requests);
  if (!resource.ends_with("/gpu") || !given.demand.accelerator.empty() || given.demand.bound ||
      given.workload.IsDaemon() || std::ranges::all_of(given.demand.terms, PinsType)) {
    return std::nullopt;
  }
  const std::vector<std::string> types = OfferedTypes(given.inventory, resource);
  return Problem{
      fmt::format("asks for {} {} but names no accelerator type.", given.demand.requests.Get(resource), resource),
      fmt::format("Add the label {}{}.", label::kAcceleratorType,
                  types.empty() ? "" : ", with one of " + Listed(types)),
      given.policy.require_accelerator_type ? Action::kEnforce : Action::kWarn};
}

}  // namespace plimsoll
