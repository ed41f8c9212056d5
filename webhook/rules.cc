#include <array>

#include "webhook/rules/checks.h"

namespace plimsoll {
namespace {

constexpr bool kAlsoOnResize = true;

// Ids are public: policies name them. Each has an entry in docs/rules.md and fixtures in tests/rules/.
constexpr auto kRules = std::to_array<Rule>({
    {"tier-unknown", TierUnknown},
    {kTierForbiddenRule, TierForbidden},
    {"accelerator-type-missing", AcceleratorTypeMissing},
    {"accelerator-type-unknown", AcceleratorTypeUnknown},
    {"accelerator-type-conflict", AcceleratorTypeConflict},
    {"accelerator-mix-unavailable", AcceleratorMixUnavailable},
    {"accelerator-count-exceeds-node", AcceleratorCountExceedsNode},
    {"resource-unavailable", ResourceUnavailable},
    {"selector-unsatisfiable", SelectorUnsatisfiable},
    {"toleration-missing", TolerationMissing},
    {"memory-exceeds-instance", MemoryExceedsInstance, kAlsoOnResize},
    {"cpu-exceeds-instance", CpuExceedsInstance, kAlsoOnResize},
    {"disk-exceeds-instance", DiskExceedsInstance},
    {"resource-exceeds-instance", ResourceExceedsInstance},
    {"accelerator-squatting", AcceleratorSquatting},
    {"memory-unit-suspicious", MemoryUnitSuspicious, kAlsoOnResize},
    {"memory-near-limit", MemoryNearLimit},
    {"scale-from-zero", ScaleFromZero},
    {"pool-blocked", PoolBlocked},
    {kVerdictUnknownRule, VerdictUnknown},
});

}  // namespace

std::span<const Rule> AllRules() { return kRules; }

std::vector<std::string> RuleIds() {
  std::vector<std::string> ids;
  ids.reserve(kRules.size());
  for (const Rule& rule : kRules) ids.emplace_back(rule.id);
  return ids;
}

}  // namespace plimsoll
