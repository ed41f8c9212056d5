// The pod fits only within the error of Karpenter's memory estimate, so it may stay Pending or launch nodes in vain.
#include <fmt/core.h>

#include "model/text.h"
#include "webhook/rules/checks.h"

namespace plimsoll {
namespace {

int64_t SafeMemory(const Shape& shape) {
  if (shape.pool->source != Pool::Source::kKarpenter) return shape.allocatable.memory;
  const int64_t margin = shape.memory_observed ? 0 : shape.estimated_memory / 100;
  return shape.estimated_memory - margin - shape.daemons->requests.memory;
}

}  // namespace

std::optional<Problem> MemoryNearLimit(const Case& given) {
  if (!given.fit.Fits() || given.demand.bound || given.workload.IsDaemon()) return std::nullopt;
  const auto comfortable = [&](const Shape& shape) { return given.demand.requests.memory <= SafeMemory(shape); };
  if (!given.fit.shape->pool->IsLive() && comfortable(*given.fit.shape)) return std::nullopt;
  const Shape* shape = given.inventory.FindFit(given.demand, Scope::Launchable());
  if (shape == nullptr || given.inventory.FindFit(given.demand, Scope::Launchable(comfortable)) != nullptr) {
    return std::nullopt;
  }

  const auto mebibytes = [&](int64_t allocatable) {
    return FormatAmount(kMemory, allocatable - shape->daemons->requests.memory);
  };
  const std::string need = FormatAmount(kMemory, given.demand.requests.memory, Round::kUp);
  const std::string at_most = FormatAmount(kMemory, SafeMemory(*shape) - given.demand.Added(kMemory));
  if (shape->memory_observed) {
    return Problem{
        fmt::format("needs {}: a live {} offers {}, but Karpenter estimates {} and may not launch one for it.", need,
                    shape->machine->name, mebibytes(shape->allocatable.memory), mebibytes(shape->estimated_memory)),
        fmt::format("Request at most {}, or lower Karpenter's vmMemoryOverheadPercent.", at_most), Action::kWarn};
  }
  return Problem{
      fmt::format("needs {}, within 1 percent of the {} estimated for {} in pool {}; a real node may be smaller.", need,
                  mebibytes(shape->estimated_memory), shape->machine->name, Quoted(shape->pool->name)),
      fmt::format("Request at most {} to be safe.", at_most), Action::kWarn};
}

}  // namespace plimsoll
