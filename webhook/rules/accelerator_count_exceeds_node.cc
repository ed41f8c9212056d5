// More devices than any node that the pod can use has.
#include <fmt/core.h>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/shortfall.h"

namespace plimsoll {

std::optional<Problem> AcceleratorCountExceedsNode(const Case& given) {
  const Shortfall* shortfall = FindShortfall(given, IsAcceleratorResource);
  if (shortfall == nullptr || AsksForImpossibleMix(given)) return std::nullopt;
  if (shortfall->offered > 0) return TooBig(given, *shortfall);
  const std::string_view has = given.fit.shape->machine->accelerator.resource;
  Problem problem = TooBig(given, *shortfall);
  problem.message = fmt::format("needs {} {}, but the nodes that it selects, as in pool {}, have {}.", shortfall->need,
                                Printable(shortfall->resource), Quoted(given.fit.shape->pool->name),
                                has.empty() || has == shortfall->resource ? "none" : fmt::format("{} instead", has));
  return problem;
}

}  // namespace plimsoll
