// Memory of under 1 MiB, as from "400m" or a bare "512". The size is judged, not the suffix: 1.1Gi is stored with an m.
#include <fmt/core.h>

#include "model/quantity.h"
#include "model/text.h"
#include "webhook/rules/checks.h"

namespace plimsoll {
namespace {

std::optional<Problem> Check(const MilliList& requests, const Container* container) {
  const int64_t milli = FindMilli(requests, kMemory).value_or(0);
  if (milli == 0 || milli >= kMi * 1000) return std::nullopt;
  const bool whole = milli % 1000 == 0;
  return Problem{
      fmt::format("{} asks for {} bytes of memory{}.",
                  container != nullptr ? "container " + Quoted(container->name) : "the pod",
                  static_cast<double>(milli) / 1000, whole ? "" : ": the suffix m means thousandths"),
      milli < 1'000'000 && !whole ? fmt::format("Did you mean {}Mi?", milli) : "Give a unit such as Mi or Gi.",
      Action::kWarn};
}

}  // namespace

std::optional<Problem> MemoryUnitSuspicious(const Case& given) {
  for (const Container& container : given.pod.spec->containers) {
    if (auto problem = Check(container.requests, &container)) return problem;
  }
  return Check(given.pod.spec->pod_requests, nullptr);
}

}  // namespace plimsoll
