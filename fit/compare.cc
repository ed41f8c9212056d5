#include "fit/compare.h"

#include <algorithm>
#include <array>

namespace plimsoll {
namespace {

constexpr auto kProviderDomains =
    std::to_array<std::string_view>({"kubernetes.io", "k8s.io", "k8s.aws", "amazonaws.com", "aws.com", "azure.com",
                                     "google.com", "gke.io", "ibm.sh", "ibm.com", "nvidia.com", "amd.com"});

bool IsProviderLabel(std::string_view key) {
  const std::string_view domain = key.substr(0, key.find('/'));
  return domain.starts_with("karpenter") ||
         std::ranges::any_of(kProviderDomains, [&](std::string_view suffix) { return domain.ends_with(suffix); });
}

int64_t IdleOffer(const Shape& shape, std::string_view resource) {
  const bool is_cpu = resource == kBatchCpu || resource == kMidCpu;
  const Overcommit& overcommit = shape.pool->overcommit;
  const Overcommit::PerResource& settings = is_cpu ? overcommit.cpu : overcommit.memory;
  const auto capacity = static_cast<double>(is_cpu ? shape.machine->capacity.cpu : shape.machine->capacity.memory);
  const int64_t allocatable = is_cpu ? shape.allocatable.cpu : shape.allocatable.memory;
  const auto share = [&](double percent) { return capacity * percent / 100; };
  auto idle = static_cast<double>(allocatable);
  if (resource == kBatchCpu || resource == kBatchMemory) {
    idle = std::min(idle - share(100 - settings.reclaim_threshold), share(settings.batch_threshold.value_or(100)));
    if (is_cpu) idle *= std::max(shape.machine->cpu_normalization, 1.0);
  } else {
    idle = std::min(overcommit.mid_static ? share(settings.mid_static_reserved) : idle, share(settings.mid_threshold));
  }
  // A node that publishes more than this is run by other settings than the policy's, so only its size is a bound.
  const int64_t published = shape.allocatable.Get(resource);
  const auto whole = static_cast<int64_t>(std::clamp(idle, 0.0, 1e18));
  return published > whole ? std::max(published, allocatable) : whole;
}

}  // namespace

int64_t Offered(const Shape& shape, std::string_view resource, Demand::Standing standing) {
  if (IsReclaimed(resource)) return IdleOffer(shape, resource);
  int64_t offered = shape.allocatable.Get(resource);
  if (standing != Demand::Standing::kDaemon) {
    const bool evicts = standing == Demand::Standing::kPreempts && shape.pool->IsLive();
    offered -= (evicts ? shape.daemons->critical : shape.daemons->requests).Get(resource);
  }
  const int64_t cap = shape.pool->most_per_pod.Get(resource);
  return cap > 0 ? std::min(offered, cap) : offered;
}

bool Holds(const Shape& shape, const Demand& demand) {
  bool holds = true;
  demand.requests.ForEach([&](std::string_view resource, int64_t need) {
    holds = holds && need <= Offered(shape, resource, demand.standing);
  });
  return holds;
}

bool PoolSatisfies(const Pool& pool, const Selector::Constraint& constraint, Certainty certainty) {
  if (const ValueSet* values = pool.labels.Find(constraint.key)) {
    return certainty == Certainty::kCertain ? values->IsSubsetOf(constraint.values)
                                            : values->Intersects(constraint.values);
  }
  if (pool.provider_labels_open && IsProviderLabel(constraint.key)) return certainty == Certainty::kPossible;
  return constraint.values.Allows(std::nullopt);
}

bool LabelsMatch(const Selector& term, const Shape& shape) {
  return std::ranges::all_of(term.constraints(), [&](const Selector::Constraint& constraint) {
    const bool by_name = constraint.key == label::kNodeName && shape.pool->IsLive();
    const std::optional<std::string_view> value =
        by_name ? std::string_view(shape.machine->name) : shape.machine->labels.Find(constraint.key);
    return value ? constraint.values.Allows(value) : PoolSatisfies(*shape.pool, constraint, Certainty::kPossible);
  });
}

bool Repels(const Taint& taint, const Demand& demand) {
  return (demand.bound ? taint.effect == Effect::kNoExecute : taint.Repels()) && !Tolerates(demand.tolerations, taint);
}

bool ToleratesAll(const Demand& demand, const std::vector<Taint>& taints) {
  return std::ranges::none_of(taints, [&](const Taint& taint) { return Repels(taint, demand); });
}

Mismatch Compare(const Demand& demand, const Shape& shape) {
  Mismatch mismatch{
      .labels = std::ranges::none_of(demand.terms, [&](const Selector& term) { return LabelsMatch(term, shape); }),
      .accelerator = !demand.accelerator.empty() && !demand.accelerator.Matches(shape.machine->accelerator.type)};
  for (const Taint& taint : shape.pool->taints) {
    if (Repels(taint, demand)) mismatch.untolerated.push_back(taint);
  }
  demand.requests.ForEach([&](std::string_view resource, int64_t need) {
    const int64_t offered = Offered(shape, resource, demand.standing);
    if (need > offered) mismatch.shortfalls.push_back({std::string(resource), need, std::max<int64_t>(offered, 0)});
  });
  return mismatch;
}

}  // namespace plimsoll
