#include "extender/attempt.h"

#include "analyzers/overcommit.h"
#include "cluster/demand.h"
#include "fit/requests.h"

namespace plimsoll {

Attempt::Attempt(const Snapshot& cluster, const Pod& subject, UnixSeconds time, std::vector<Assumption> recent)
    : snapshot(cluster),
      policy(*cluster.policy),
      pod(subject),
      now(time),
      assumed(std::move(recent)),
      requests(EffectiveRequests(*pod.spec)),
      reclaimed(ReclaimedPart(requests)),
      wants_devices(!AcceleratorResourceIn(requests).empty() || pod.spec->has_device_claims) {
  if (pod.IsDaemon()) return;
  if (!AcceleratorTypeLabel(pod).empty()) accelerator = DemandOf(snapshot, pod).accelerator;
  const Tier* named = NamedTier(policy, pod);
  for (size_t i = 0; i < policy.tiers.size(); ++i) {
    const Tier& tier = policy.tiers[i];
    // The scheduler does not say who created a pod. Where admission had the last word, an exemption for a user may be
    // why the pod got in, and it must not then be held Pending.
    const bool admission_decided = &tier == named || !tier.taints.empty();
    const Subject who{pod.ns, pod.labels, admission_decided ? std::nullopt : std::optional<std::string>(""), now};
    if (policy.MayUse(tier, who)) {
      if (&tier == named && !tier.node_selector.empty()) required_tier = uint64_t{1} << i;
    } else if (policy.ActionFor(kTierForbiddenRule, Action::kEnforce, who) == Action::kEnforce) {
      forbidden_tiers |= uint64_t{1} << i;
    }
  }
}

const Resources& Attempt::ReclaimedLeft(const NodeState& state) const {
  const auto [known, is_new] = reclaimed_left_.try_emplace(&state);
  Resources& left = known->second;
  if (!is_new) return left;
  left = ReclaimableNow(snapshot, state, now) - ReclaimedPart(state.requested) - reclaimed;
  for (const Assumption& each : assumed) {
    if (each.node == state.node->name) left -= ReclaimedPart(each.requests);
  }
  return left;
}

}  // namespace plimsoll
