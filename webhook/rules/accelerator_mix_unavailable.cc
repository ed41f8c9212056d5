// The cluster has each of the pod's accelerator resources, but no one node has them all.
#include <fmt/core.h>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/shortfall.h"

namespace plimsoll {

std::optional<Problem> AcceleratorMixUnavailable(const Case& given) {
  if (!AsksForImpossibleMix(given)) return std::nullopt;
  std::vector<std::string> names;
  for (const auto& each : given.demand.requests.others) {
    if (IsAcceleratorResource(each.first)) names.push_back(Printable(each.first));
  }
  return Problem{fmt::format("no one node offers all of {}.", Listed(names)), "Keep one of them, or split the pod."};
}

}  // namespace plimsoll
