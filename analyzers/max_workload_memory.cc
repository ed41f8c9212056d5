// The most memory that one workload can ask for on each instance type, with every term of the sum.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analyzers/checks.h"
#include "cluster/node_pool_shapes.h"
#include "model/quantity.h"
#include "model/text.h"

namespace plimsoll {
namespace {

int64_t WorkloadMiB(const Survey& survey, const Shape& shape) {
  const int64_t offered = Offered(shape, kMemory, Demand::Standing::kOrdinary);
  return std::max<int64_t>(offered - survey.policy.sidecars.allowance.memory, 0) / kMi;
}

int64_t MiBUp(int64_t bytes) { return (bytes + kMi - 1) / kMi; }

// A pool that launches nothing is described by the smallest live node of each type.
std::vector<const Shape*> TypesOf(const SurveyedPool& pool) {
  std::vector<const Shape*> types;
  if (pool.launchable != nullptr) {
    for (const Shape& shape : pool.launchable->shapes()) types.push_back(&shape);
    return types;
  }
  std::map<std::pair<std::string_view, int64_t>, const Shape*> smallest;
  pool.ForEachShape([&](const Shape& shape) {
    const std::string_view type = shape.machine->labels.Get(label::kInstanceType);
    const Shape*& kept = smallest[{type, type.empty() ? shape.allocatable.memory / kGi : 0}];
    if (kept == nullptr || shape.Room().memory < kept->Room().memory) kept = &shape;
  });
  for (const auto& entry : smallest) types.push_back(entry.second);
  return types;
}

Observation OfType(const Survey& survey, const SurveyedPool& pool, const Shape& shape) {
  Observation seen = pool.Blank();
  seen.values.reserve(16);
  seen.Set("instanceType", TypeOrName(shape));
  std::string sum;
  const auto term = [&](std::string_view key, std::string_view words, int64_t mebibytes) {
    seen.Set(key, mebibytes);
    if (mebibytes > 0) sum += fmt::format("{}{} {}", sum.empty() ? "" : " - ", mebibytes, words);
  };
  const InstanceType* type = InstanceTypeOf(shape);
  if (type != nullptr) {
    const NodeEstimate estimate = EstimateFor(survey.snapshot, *pool.node_pool, *type);
    term("nominalMiB", "nominal", estimate.memory.nominal / kMi);
    term("firmwareMiB", "firmware", MiBUp(estimate.memory.firmware));
    term("vmOverheadMiB", "VM overhead", MiBUp(estimate.memory.vm_overhead));
    term("kubeReservedMiB", "kube-reserved", MiBUp(estimate.memory.kube_reserved));
    term("systemReservedMiB", "system-reserved", MiBUp(estimate.memory.system_reserved));
    term("evictionMiB", "eviction", MiBUp(estimate.memory.eviction));
    seen.Set("maxPods", estimate.allocatable.pods);
    seen.Set("estimatedAllocatableMiB", shape.estimated_memory / kMi);
  }
  const bool observed = shape.memory_observed || shape.pool->IsLive();
  const int64_t allocatable = shape.allocatable.memory / kMi;
  if (observed || type == nullptr) sum = fmt::format("{} allocatable{}", allocatable, observed ? " (observed)" : "");
  seen.Set("allocatableMiB", allocatable);
  seen.Set("basis", observed ? "observed" : (type != nullptr ? "estimated" : "declared"));
  term("daemonSetsMiB", "DaemonSets", MiBUp(shape.daemons->requests.memory));
  term("sidecarsMiB", "sidecars", MiBUp(survey.policy.sidecars.allowance.memory));
  const int64_t most = WorkloadMiB(survey, shape);
  seen.Set("maxWorkloadMiB", most);
  seen.Note(most > 0 ? Severity::kOk : Severity::kInfo,
            most > 0 ? fmt::format("{}: {} = {}Mi.", TypeOrName(shape), sum, most)
                     : fmt::format("{}: {} leaves nothing.", TypeOrName(shape), sum));
  return seen;
}

Observation Summary(const Survey& survey, const SurveyedPool& pool, const std::vector<const Shape*>& types) {
  const auto size = [&](const Shape* shape) { return WorkloadMiB(survey, *shape); };
  const auto [smallest, largest] = std::ranges::minmax(types, {}, size);
  Observation seen = OfType(survey, pool, *largest);
  if (types.size() > 1) {
    seen.Note(Severity::kOk, fmt::format("That is the largest of {}; {} holds {}Mi.", Counted(types.size(), "type"),
                                         TypeOrName(*smallest), size(smallest)));
  }
  return seen;
}

}  // namespace

void AnalyzeMaxWorkloadMemory(const Survey& survey, const Observer& report) {
  for (const SurveyedPool& pool : survey.pools) {
    const std::vector<const Shape*> types = TypesOf(pool);
    Observation trouble = pool.Blank();
    for (const Gap& gap : pool.groups.front()->gaps()) {
      if (gap.only_if_named) continue;
      trouble.Note(Severity::kWarning, fmt::format("Instance data is missing: {}.", gap.why),
                   "Pods that might land there go unchecked; --catalog adds instance types.");
    }
    if (types.empty() && trouble.message.empty()) trouble.Note(Severity::kWarning, "It has no instance type to size.");
    const auto holds_nothing = [&](const Shape* shape) { return WorkloadMiB(survey, *shape) == 0; };
    if (!types.empty() && std::ranges::all_of(types, holds_nothing)) {
      trouble.Note(Severity::kWarning, "DaemonSets and sidecars leave no memory on any of its instance types.",
                   "Allow larger types.");
    }
    if (!trouble.message.empty()) report(std::move(trouble));
    if (survey.every_instance_type) {
      for (const Shape* shape : types) report(OfType(survey, pool, *shape));
    } else if (!types.empty()) {
      report(Summary(survey, pool, types));
    }
  }
}

}  // namespace plimsoll
