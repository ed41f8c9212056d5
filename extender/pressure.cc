#include "extender/pressure.h"

#include <algorithm>

#include "cluster/pool_load.h"

namespace plimsoll {
namespace {

double MeasuredPercent(const Attempt& attempt, const Node& node) {
  const NodeUsage* usage = attempt.snapshot.node_usage.empty() ? nullptr : attempt.snapshot.node_usage.Find(node.name);
  if (usage == nullptr || !usage->used || attempt.now - usage->at > attempt.policy.scheduling.usage_fresh_seconds)
    return 0;
  const auto percent = [](int64_t used, int64_t total) {
    return total > 0 ? 100 * static_cast<double>(used) / static_cast<double>(total) : 0;
  };
  return std::max(percent(usage->used->cpu, node.allocatable.cpu),
                  percent(usage->used->memory, node.allocatable.memory));
}

bool IsPartlyTaken(const Attempt& attempt, const NodeState& state) {
  return !AcceleratorResourceIn(state.requested).empty() ||
         std::ranges::any_of(attempt.assumed, [&](const Assumption& each) {
           return each.node == state.node->name && !AcceleratorResourceIn(each.requests).empty();
         });
}

}  // namespace

Pressure PressureGauge::Of(const NodeState& state) {
  const auto [pool, is_new] = pool_percent_.try_emplace(state.pool);
  if (is_new) pool->second = LoadOf(attempt_.snapshot, state.pool).percent;
  const double percent = std::max(pool->second, MeasuredPercent(attempt_, *state.node));
  const Thresholds& thresholds = ThresholdsFor(attempt_.policy, state.pool, state.tiers);
  if (percent < thresholds.warning || (attempt_.wants_devices && IsPartlyTaken(attempt_, state)))
    return Pressure::kNone;
  return percent < thresholds.critical ? Pressure::kWarning : Pressure::kCritical;
}

}  // namespace plimsoll
