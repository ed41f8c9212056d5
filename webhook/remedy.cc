#include "webhook/remedy.h"

#include <algorithm>

#include "cluster/demand.h"
#include "model/quantity.h"
#include "webhook/wording.h"

namespace plimsoll {
namespace {

using Op = PodEdit::Op;

constexpr int kMostSteps = 24;

// One step of the search: the workload as edited so far, and what stands between it and the nearest shape.
struct Step {
  const Policy& policy;
  const Caller& caller;
  const Pod& pod;
  const Admission& admission;
  const Demand& demand;
  const Shape& shape;
  Mismatch mismatch;

  bool DeniedBy(std::string_view rule) const {
    return std::ranges::any_of(admission.decision.findings, [&](const Finding& each) {
      return each.rule == rule && each.action == Action::kEnforce;
    });
  }
};

// Names the shape's own tier, or none.
std::optional<PodEdit> Retier(const Step& step) {
  const std::string key(label::kTier);
  const auto tier = std::ranges::find_if(step.policy.tiers, [&](const Tier& each) { return InTier(each, step.shape); });
  if (tier == step.policy.tiers.end()) {
    return step.pod.labels.Find(key) ? std::optional(PodEdit{Op::kRemoveLabel, key}) : std::nullopt;
  }
  if (step.pod.labels.Get(key) == tier->name) return std::nullopt;
  return PodEdit{Op::kSetLabel, key, tier->name};
}

std::optional<PodEdit> MendLabels(const Step& step) {
  if (!step.mismatch.labels) return std::nullopt;
  const Placement& placement = *step.pod.placement;
  const std::vector<std::string> keys = UnmetKeys(step.demand, step.shape);
  if (keys.empty()) return PodEdit{Op::kRemoveAffinity};  // It has only empty terms.
  const std::string& key = keys.front();
  if (key == label::kNodeName && step.demand.bound) return PodEdit{Op::kRemoveNodeName};
  const auto unmet = [&](const Requirement& each) {
    return each.key == key && !LabelsMatch(Selector({each}), step.shape);
  };
  const Tier* tier = NamedTier(step.policy, step.admission.mutated.pod);
  if (tier != nullptr && std::ranges::any_of(RequireAll(tier->node_selector), unmet)) return Retier(step);
  if (std::ranges::any_of(RequireAll(placement.node_selector), unmet)) {
    const std::string value = key == label::kHostname ? "" : LabelValueOn(step.shape, key);
    return PodEdit{value.empty() ? Op::kRemoveSelector : Op::kSetSelector, key, value};
  }
  return placement.affinity ? std::optional(PodEdit{Op::kRemoveAffinity, key}) : std::nullopt;
}

std::optional<PodEdit> MendType(const Step& step) {
  if (!step.mismatch.accelerator && !step.DeniedBy("accelerator-type-missing")) return std::nullopt;
  const std::string& model = step.shape.machine->accelerator.type.model;
  const bool nebula = !step.pod.labels.Find(label::kAcceleratorType) && !AcceleratorTypeLabel(step.pod).empty();
  if (model.empty()) return std::nullopt;
  return PodEdit{Op::kSetLabel, std::string(nebula ? label::kNebulaAcceleratorType : label::kAcceleratorType), model};
}

std::optional<PodEdit> MendTier(const Step& step) {
  if (step.DeniedBy("tier-unknown")) return Retier(step);
  if (!step.DeniedBy(kTierForbiddenRule)) return std::nullopt;
  if (std::optional<PodEdit> edit = Retier(step)) return edit;
  const Subject subject = SubjectOf(step.pod, step.caller);
  for (const Tier& tier : step.policy.tiers) {
    for (const Toleration& toleration : step.pod.placement->tolerations) {
      const auto opens = [&](const Taint& taint) { return toleration.key.empty() || toleration.key == taint.key; };
      if (!step.policy.MayUse(tier, subject) && std::ranges::any_of(tier.taints, opens)) {
        return PodEdit{.op = Op::kRemoveToleration, .toleration = toleration};
      }
    }
  }
  return std::nullopt;
}

std::optional<PodEdit> MendTaints(const Step& step) {
  if (step.mismatch.untolerated.empty()) return std::nullopt;
  return PodEdit{.op = Op::kAddToleration, .toleration = TolerationFor(step.mismatch.untolerated.front())};
}

// Takes the excess from the largest request, sparing the policy's sidecars, whose allowance would fill the gap.
std::optional<PodEdit> MendSize(const Step& step) {
  if (step.mismatch.shortfalls.empty()) return std::nullopt;
  const auto& [resource, need, offered] = step.mismatch.shortfalls.front();
  PodEdit edit{Op::kSetRequest, resource};
  int64_t milli = FindMilli(step.pod.spec->pod_requests, resource).value_or(0);
  const bool pod_level = milli > 0;
  const Policy::Sidecars& sidecars = step.policy.sidecars;
  const int64_t milli_per_unit = resource == kCpu ? 1 : 1000;
  for (const Container& container : step.pod.spec->containers) {
    const int64_t own = FindMilli(container.requests, resource).value_or(0);
    const bool spared = sidecars.Covers(container.name) && own / milli_per_unit <= sidecars.allowance.Get(resource);
    if (pod_level || own <= milli || spared) continue;
    milli = own;
    edit.container = container.name;
  }
  const int64_t amount = milli / milli_per_unit;
  int64_t lower = amount - (need - offered);
  // Where one container cannot give up enough, each gives up its share in turn.
  if (lower <= 0) {
    lower =
        static_cast<int64_t>(static_cast<double>(amount) * static_cast<double>(offered) / static_cast<double>(need));
  }
  if (amount == 0 || offered <= step.demand.Added(resource) || (IsBytes(resource) && lower < kMi)) return std::nullopt;
  edit.value = FormatAmount(resource, lower);
  return edit;
}

void Record(PodEdit edit, std::vector<PodEdit>& edits) {
  std::erase_if(edits, [&](const PodEdit& each) {
    return each.op == edit.op && each.key == edit.key && each.container == edit.container &&
           each.toleration == edit.toleration;
  });
  edits.push_back(std::move(edit));
}

}  // namespace

const Shape* NearestInPool(const Inventory& pool, const Demand& demand) {
  if (const Shape* shape = pool.FindNearest(demand)) return shape;
  Demand kept = demand.IgnoringLabels();
  const auto keep_if_possible = [&](Demand narrower) {
    if (pool.FindFit(narrower.IgnoringResources().IgnoringTaints()) != nullptr) kept = std::move(narrower);
  };
  Demand typed = kept;
  typed.accelerator = demand.accelerator;
  keep_if_possible(std::move(typed));
  if (!demand.terms.empty()) {
    for (const Selector::Constraint& each : demand.terms.front().constraints()) {
      Demand narrower = kept;
      narrower.terms.front().Add(each.key, each.values);
      keep_if_possible(std::move(narrower));
    }
  }
  return pool.FindNearest(kept);
}

std::vector<std::string> UnmetKeys(const Demand& demand, const Shape& shape) {
  std::optional<std::vector<std::string>> fewest;
  for (const Selector& term : demand.terms) {
    std::vector<std::string> keys;
    for (const Selector::Constraint& each : term.constraints()) {
      Selector alone;
      alone.Add(each.key, each.values);
      if (!LabelsMatch(alone, shape)) keys.push_back(each.key);
    }
    if (!fewest || keys.size() < fewest->size()) fewest = std::move(keys);
  }
  return fewest.value_or(std::vector<std::string>());
}

std::string LabelValueOn(const Shape& shape, std::string_view key) {
  if (const auto own = shape.machine->labels.Find(key)) return std::string(*own);
  const std::vector<std::string>& listed = shape.pool->labels.NamedValues(key);
  return listed.empty() ? "" : listed.front();
}

const Tier* ClosedTier(const Policy& policy, const Shape& shape, const Workload& workload, const Caller& caller) {
  const Pod& pod = workload.pod;
  if (workload.IsDaemon() && !Demand::Of(pod).WantsDevices()) return nullptr;  // Node agents belong on every node.
  return ForbiddenTierOf(policy, SubjectOf(pod, caller), shape);
}

std::optional<Remedy> FindRemedy(const Snapshot& snapshot, const Inventory& pool, Workload workload,
                                 const Caller& caller) {
  // A template is judged as the pods that it makes: it is let off with a warning where they are not.
  if (workload.kind != "DaemonSet") workload = {.kind = "Pod", .pod = std::move(workload.pod)};
  const Caller quick{caller.user, caller.now, false};
  Remedy remedy;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    const Admission admission = Admit(snapshot, workload, quick);
    remedy.demand = admission.demand;
    const Shape* shape = NearestInPool(pool, remedy.demand);
    if (shape == nullptr || ClosedTier(*snapshot.policy, *shape, workload, caller) != nullptr) break;
    const Step step{
        *snapshot.policy, caller, workload.pod, admission, remedy.demand, *shape, Compare(remedy.demand, *shape)};
    if (step.mismatch.None() && admission.decision.Allowed()) return remedy;
    std::optional<PodEdit> edit;
    for (const auto mend : {MendLabels, MendType, MendTier, MendTaints, MendSize}) {
      if (!edit) edit = mend(step);
    }
    if (!edit) break;
    workload.pod = Apply(*edit, workload.pod);
    Record(*std::move(edit), remedy.edits);
  }
  return std::nullopt;
}

}  // namespace plimsoll
