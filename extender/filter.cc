#include "extender/filter.h"

#include <algorithm>

#include "cluster/pool_load.h"
#include "extender/pressure.h"
#include "model/quantity.h"

namespace plimsoll {
namespace {

// The scheduler passes these through printf, so none may hold a percent sign.
constexpr std::string_view kWrongAccelerator = "node(s) had another accelerator type";
constexpr std::string_view kForbiddenTier = "node(s) were in a tier that the namespace may not use";
constexpr std::string_view kOtherTier = "node(s) were outside the pod's tier";
constexpr std::string_view kReserved = "node(s) were in a pool whose last headroom is reserved for higher priorities";
constexpr std::string_view kNotReclaimable = "node(s) had too little reclaimable capacity, or no fresh metric";
constexpr std::string_view kCritical = "node(s) were past the critical capacity threshold";

bool HasWrongAccelerator(const Attempt& attempt, const Accelerator& has) {
  if (attempt.accelerator.empty()) return false;
  return has.type.empty() ? has.count == 0 : !has.type.Matches(attempt.accelerator);
}

// Only a pool that cannot grow: an autoscaler would see room there, launch nothing, and leave the pod Pending.
bool IsReserved(const Attempt& attempt, const NodeState& state, const Resources& freed) {
  const PoolPolicy* settings = attempt.policy.FindPool(state.pool);
  if (settings == nullptr || !settings->reserve || attempt.pod.spec->priority >= settings->reserve->priority ||
      attempt.pod.IsDaemon()) {
    return false;
  }
  const PoolState& pool = *attempt.snapshot.pools.Find(state.pool);
  const NodePool* node_pool = attempt.snapshot.node_pools.Find(state.pool);
  if ((node_pool != nullptr && !node_pool->replicas) || settings->max_nodes.value_or(0) > pool.nodes) return false;
  Resources extra = attempt.requests - freed;
  for (const Assumption& each : attempt.assumed) {
    if (each.node->pool == state.pool) extra += each.requests;
  }
  const Resources after = pool.requested + extra;
  bool reserved = false;
  attempt.requests.ForEach([&](std::string_view resource, int64_t /*amount*/) {
    const double open_share =
        static_cast<double>(pool.allocatable.Get(resource)) * (100 - settings->reserve->percent) / 100;
    reserved |= IsLoadResource(resource) && static_cast<double>(after.Get(resource)) > open_share;
  });
  return reserved;
}

bool LacksReclaimed(const Attempt& attempt, const NodeState& state, const Resources& freed) {
  if (!attempt.WantsReclaimed()) return false;
  const ReclaimedAmounts left = attempt.ReclaimedLeft(state);
  const ReclaimedAmounts returned = ReclaimedIn(freed);
  for (size_t i = 0; i < left.size(); ++i) {
    if (attempt.reclaimed[i] > std::max<int64_t>(SaturatingAdd(left[i], returned[i]), 0)) return true;
  }
  return false;
}

}  // namespace

std::string_view Veto(const Attempt& attempt, const NodeState& state, const Resources& freed) {
  if ((state.tiers & attempt.forbidden_tiers) != 0) return kForbiddenTier;
  if (HasWrongAccelerator(attempt, state.node->accelerator)) return kWrongAccelerator;
  if ((state.tiers & attempt.required_tier) != attempt.required_tier) return kOtherTier;
  if (LacksReclaimed(attempt, state, freed)) return kNotReclaimable;
  return IsReserved(attempt, state, freed) ? kReserved : std::string_view();
}

void Filter(const Attempt& attempt, std::span<Candidate> candidates) {
  for (Candidate& each : candidates) {
    if (each.state != nullptr) each.refusal = Veto(attempt, *each.state);
  }
  MarkPressure(attempt, candidates);
  std::vector<Candidate*> critical;
  bool any_other = false;
  bool any_other_plain = false;
  for (Candidate& each : candidates) {
    if (!each.refusal.empty()) continue;
    if (each.pressure == Pressure::kCritical) {
      critical.push_back(&each);
    } else {
      any_other = true;
      any_other_plain |= each.state == nullptr || !each.state->node->accelerator.Present();
    }
  }
  for (Candidate* each : critical) {
    // An accelerator node is no alternative for a CPU pod: a busy CPU pool costs less than stranded GPUs.
    const bool plain = !attempt.wants_devices && !each->state->node->accelerator.Present();
    if (plain ? any_other_plain : any_other) each->refusal = kCritical;
  }
}

}  // namespace plimsoll
