// The accelerator type exists, but the pod's own selector or tier rules out every node that has it.
#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/wording.h"

namespace plimsoll {
namespace {

bool NamesOtherType(const Selector& term, const AcceleratorType& type) {
  const auto matches = [&](const std::string& value) {
    const AcceleratorType named = AcceleratorType::Parse(value);
    return named.IsGeneric() || named.Matches(type);
  };
  return std::ranges::any_of(term.constraints(), [&](const Selector::Constraint& each) {
    const std::vector<std::string>* named = each.values.Finite();
    return IsAcceleratorLabel(each.key) && named != nullptr && !named->empty() && std::ranges::none_of(*named, matches);
  });
}

}  // namespace

std::optional<Problem> AcceleratorTypeConflict(const Case& given) {
  const AcceleratorType& type = given.demand.accelerator;
  if (type.empty() || given.demand.ContradictsItself()) return std::nullopt;
  const bool by_names =
      std::ranges::all_of(given.demand.terms, [&](const Selector& term) { return NamesOtherType(term, type); });
  const bool by_shapes = given.Never() && given.fit.mismatch.accelerator && OffersType(given.inventory, type);
  if (given.fit.Fits() || (!by_names && !by_shapes)) return std::nullopt;

  Demand type_alone{.tolerations = TolerateEverything(), .accelerator = type};
  const Shape* has_it = given.inventory.FindFit(type_alone);
  std::string culprit = "its node selector and affinity";
  for (const Origin& origin : RequirementsOf(given)) {
    Demand narrowed = type_alone;
    narrowed.Require({origin.requirement});
    if (NamesOtherType(narrowed.terms[0], type) ||
        (has_it != nullptr && given.inventory.FindFit(narrowed) == nullptr)) {
      culprit = origin.Text();
      break;
    }
  }
  return Problem{fmt::format("accelerator type {} contradicts {}.", Quoted(AcceleratorTypeLabel(given.pod)), culprit),
                 "Change one of the two" +
                     (has_it != nullptr ? fmt::format("; pool {} has that type.", Quoted(has_it->pool->name)) : ".")};
}

}  // namespace plimsoll
