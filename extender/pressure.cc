#include "extender/pressure.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "cluster/pool_load.h"

namespace plimsoll {
namespace {

double MeasuredPercent(const Attempt& attempt, const Node& node) {
  const NodeUsage* usage = attempt.snapshot.node_usage.empty() ? nullptr : attempt.snapshot.node_usage.Find(node.name);
  if (usage == nullptr || !usage->used || attempt.now - usage->at > attempt.policy.scheduling.usage_fresh_seconds) {
    return 0;
  }
  const auto percent = [](int64_t used, int64_t total) {
    return total > 0 ? 100 * static_cast<double>(used) / static_cast<double>(total) : 0;
  };
  return std::max(percent(usage->used->cpu, node.allocatable.cpu),
                  percent(usage->used->memory, node.allocatable.memory));
}

bool IsPartlyTaken(const Attempt& attempt, const NodeState& state) {
  return !AcceleratorResourceIn(state.requested).empty() ||
         std::ranges::any_of(attempt.assumed, [&](const Assumption& each) {
           return each.node == &state && !AcceleratorResourceIn(each.requests).empty();
         });
}

Pressure Level(double percent, const Thresholds& thresholds) {
  if (percent < thresholds.warning) return Pressure::kNone;
  return percent < thresholds.critical ? Pressure::kWarning : Pressure::kCritical;
}

std::pair<int64_t, int64_t> Size(const Node& node) { return {node.accelerator.count, node.allocatable.cpu}; }

}  // namespace

void MarkPressure(const Attempt& attempt, std::span<Candidate> candidates) {
  std::vector<std::pair<Candidate*, Pressure>> merely_busy;  // With the pressure that remains if that is waived.
  std::pair<int64_t, int64_t> largest_calm;
  absl::flat_hash_map<std::string_view, PoolLoad> loads;
  for (Candidate& each : candidates) {
    const NodeState* state = each.state;
    if (state == nullptr || !each.Passes() || (attempt.wants_devices && IsPartlyTaken(attempt, *state))) continue;
    const auto [known, is_new] = loads.try_emplace(state->pool);
    if (is_new) known->second = LoadOf(attempt.snapshot, state->pool);
    const Thresholds& thresholds = ThresholdsFor(attempt.policy, state->pool, state->tiers);
    const Pressure measured = Level(MeasuredPercent(attempt, *state->node), thresholds);
    each.pressure = std::max(measured, Level(known->second.percent, thresholds));
    if (!attempt.wants_devices) continue;
    if (each.pressure == Pressure::kNone) largest_calm = std::max(largest_calm, Size(*state->node));
    if (each.pressure != measured && !known->second.against_limits) merely_busy.emplace_back(&each, measured);
  }
  for (const auto& [each, measured] : merely_busy) {
    if (Size(*each->state->node) < largest_calm) each->pressure = measured;
  }
}

}  // namespace plimsoll
