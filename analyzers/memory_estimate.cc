// Karpenter's memory estimate against live nodes. Too low, and it launches nothing for pods that would fit; too high,
// and it launches nodes that their pods do not fit.
#include <fmt/core.h>

#include "analyzers/checks.h"
#include "cluster/node_pool_shapes.h"
#include "model/quantity.h"

namespace plimsoll {
namespace {

constexpr int64_t kWorthAWarning = 8 * kGi;

Observation OfType(const Survey& survey, const SurveyedPool& pool, const Shape& shape) {
  const MemoryTerms terms = EstimateFor(survey.snapshot, *pool.node_pool, *InstanceTypeOf(shape)).memory;
  const int64_t observed = shape.allocatable.memory;
  const int64_t hidden = observed - shape.estimated_memory;
  const double overhead =
      100 * static_cast<double>(terms.vm_overhead - hidden) / static_cast<double>(terms.nominal - terms.firmware);
  Observation seen = pool.Blank();
  seen.Set("instanceType", shape.machine->name);
  seen.Set("estimatedAllocatableMiB", shape.estimated_memory / kMi);
  seen.Set("observedAllocatableMiB", observed / kMi);
  seen.Set("observedOverheadPercent", Tidy(overhead));
  seen.Note(Severity::kOk, fmt::format("A live {} offers {}Mi, and Karpenter estimates {}Mi.", shape.machine->name,
                                       observed / kMi, shape.estimated_memory / kMi));
  const auto setting = [&](std::string_view verb) {
    return fmt::format("{} Karpenter's vmMemoryOverheadPercent: this type measures {:.3f}.", verb, overhead / 100);
  };
  if (hidden <= -kMi) {
    seen.Note(Severity::kWarning, "A pod sized between the two launches nodes that it does not fit.", setting("Raise"));
  } else if (hidden > shape.estimated_memory / 100) {
    seen.Note(hidden >= kWorthAWarning ? Severity::kWarning : Severity::kInfo,
              "A pod sized between the two may get no new node.", setting("Consider lowering"));
  }
  return seen;
}

}  // namespace

void AnalyzeMemoryEstimate(const Survey& survey, const Observer& report) {
  for (const SurveyedPool& pool : survey.pools) {
    if (pool.launchable == nullptr) continue;
    for (const Shape& shape : pool.launchable->shapes()) {
      if (shape.memory_observed) report(OfType(survey, pool, shape));
    }
  }
}

}  // namespace plimsoll
