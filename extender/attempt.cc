#include "extender/attempt.h"

#include "cluster/demand.h"
#include "fit/requests.h"
#include "model/prefetch.h"
#include "model/quantity.h"

namespace plimsoll {

Attempt::Attempt(const Snapshot& cluster, const Pod& subject, UnixSeconds time, Reclaimable& reclaimable,
                 std::vector<Assumption> recent)
    : snapshot(cluster),
      policy(*cluster.policy),
      pod(subject),
      now(time),
      assumed(std::move(recent)),
      requests(EffectiveRequests(*pod.spec)),
      reclaimed(ReclaimedIn(requests)),
      wants_devices(!AcceleratorResourceIn(requests).empty() || pod.spec->has_device_claims),
      reclaimable_(reclaimable) {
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

// Each pass prefetches what the next one reads, and the last what the filter and the scores will.
std::vector<Candidate> Attempt::Lookup(std::span<const std::string_view> nodes) const {
  std::vector<uint64_t> keys;
  keys.reserve(nodes.size());
  for (const std::string_view name : nodes) snapshot.nodes.Prefetch(keys.emplace_back(KeyOf("", name)));
  std::vector<Candidate> candidates;
  candidates.reserve(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    candidates.push_back({nodes[i], snapshot.nodes.Find(keys[i])});
    Prefetch(candidates.back().state);
  }
  for (const Candidate& each : candidates) {
    if (each.state == nullptr) continue;
    Prefetch(each.state->node.get());
    Prefetch(std::span(each.state->requested.others));
  }
  for (const Candidate& each : candidates) {
    if (each.state != nullptr) Prefetch(std::span(each.state->node->allocatable.others));
  }
  return candidates;
}

ReclaimedAmounts Attempt::ReclaimedLeft(const NodeState& state) const {
  ReclaimedAmounts left = reclaimable_.Unrequested(snapshot, state, now);
  for (const Assumption& each : assumed) {
    if (each.node != &state) continue;
    const ReclaimedAmounts taken = ReclaimedIn(each.requests);
    for (size_t i = 0; i < left.size(); ++i) left[i] = SaturatingAdd(left[i], -taken[i]);
  }
  return left;
}

}  // namespace plimsoll
