#include "extender/reclaimable.h"

#include "analyzers/overcommit.h"

namespace plimsoll {

ReclaimedAmounts ReclaimedIn(const Resources& resources) {
  ReclaimedAmounts amounts{};
  for (size_t i = 0; i < amounts.size(); ++i) amounts[i] = resources.Get(kReclaimedResources[i]);
  return amounts;
}

ReclaimedAmounts Reclaimable::Unrequested(const Snapshot& snapshot, const NodeState& state, UnixSeconds now) {
  const uint64_t key = KeyOf("", state.node->name);
  const std::array versions = {snapshot.nodes.VersionOf(key), snapshot.node_metrics.VersionOf(key),
                               snapshot.node_usage.VersionOf(key), snapshot.pod_usage.version()};
  const std::lock_guard lock(mutex_);
  if (now != second_ || snapshot.policy != policy_) {
    answers_.clear();
    second_ = now;
    policy_ = snapshot.policy;
  }
  Answer& answer = answers_[key];
  if (answer.versions != versions) {
    answer = {versions, ReclaimedIn(ReclaimableNow(snapshot, state, now) - state.requested)};
  }
  return answer.amounts;
}

}  // namespace plimsoll
