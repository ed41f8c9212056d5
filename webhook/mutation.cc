#include "webhook/mutation.h"

#include <algorithm>

#include "cluster/demand.h"
#include "model/text.h"

namespace plimsoll {
namespace {

void PlanTier(const Tier& tier, const Pod& pod, Mutation& mutation) {
  // Where the pod selects another value itself, that stands, and validation names the conflict.
  std::vector<Labels::Entry> missing = tier.node_selector.Entries();
  std::erase_if(missing,
                [&](const Labels::Entry& each) { return pod.placement->node_selector.Find(each.first).has_value(); });
  mutation.node_selector = Labels(std::move(missing));
  for (const Taint& taint : tier.taints) {
    // With no value listed, the tier's nodes may carry any, which only Exists covers.
    const Taint any_value{taint.key, taint.value.empty() ? "(any)" : taint.value, taint.effect};
    if (!Tolerates(pod.placement->tolerations, any_value)) mutation.tolerations.push_back(TolerationFor(taint));
  }
}

const Tier* DefaultTier(const Snapshot& snapshot, const Pod& pod) {
  const Namespace* ns = snapshot.namespaces.Find(pod.ns);
  if (const Tier* tier = ns != nullptr ? snapshot.policy->FindTier(ns->labels.Get(label::kDefaultTier)) : nullptr) {
    return tier;
  }
  const std::vector<Tier>& tiers = snapshot.policy->tiers;
  const auto found =
      std::ranges::find_if(tiers, [&](const Tier& each) { return MatchesAnyGlob(each.default_for, pod.ns); });
  return found == tiers.end() ? nullptr : &*found;
}

// A default must not be what stops a pod from running, as a CPU tier would for a pod that asks for a GPU.
void PlanDefaultTier(const Snapshot& snapshot, const Pod& pod, const Subject& subject, Mutation& mutation) {
  const Tier* tier = DefaultTier(snapshot, pod);
  if (tier == nullptr || !pod.node.empty() || !snapshot.policy->MayUse(*tier, subject)) return;
  Mutation with_tier{.default_tier = tier->name};
  PlanTier(*tier, pod, with_tier);
  const Demand demand = DemandOf(snapshot, Apply(with_tier, pod));
  const Fit fit = Judge(snapshot, demand, false);
  const bool plain = !demand.WantsDevices() && !demand.device_claims && pod.placement->node_selector.empty() &&
                     !pod.placement->affinity;
  if (fit.Fits() || (fit.verdict == Verdict::kUnknown && plain)) mutation = std::move(with_tier);
}

Requirements LabelsForType(const Inventory& inventory, const AcceleratorType& type) {
  Requirements choices;
  if (type.empty()) return choices;
  for (const Accelerator& offered : inventory.accelerators()) {
    if (!offered.type.Matches(type)) continue;
    auto choice = std::ranges::find(choices, offered.label_key, &Requirement::key);
    if (choice == choices.end()) choice = choices.insert(choice, {offered.label_key, Operator::kIn, {}});
    choice->values.push_back(offered.label_value);
    SortUnique(choice->values);
  }
  return choices;
}

void PlanAffinity(const Snapshot& snapshot, const Pod& pod, const AcceleratorType& type, Mutation& mutation) {
  // Part of a view would give part of the labels, and pin the pod away from pools that have its type.
  if (!pod.node.empty() || !snapshot.inventory->doubts().blind.empty()) return;
  const Requirements choices = LabelsForType(*snapshot.inventory, type);
  const auto needs_one = [&](const Requirements& term) {
    Selector selector(term);
    selector.Add(RequireAll(pod.placement->node_selector));
    return std::ranges::none_of(choices, [&](const Requirement& choice) {
      const ValueSet* own = selector.Find(choice.key);
      // A term that names only other types is left for validation to explain, in the author's own words.
      const ValueSet wanted(Operator::kIn, choice.values);
      return own != nullptr && (own->IsSubsetOf(wanted) || (choices.size() == 1 && !own->Intersects(wanted)));
    });
  };
  if (choices.empty()) return;
  if (!pod.placement->affinity) {
    mutation.narrow_term = {needs_one({})};
  } else {
    // An empty term matches nothing, so adding to it would widen the affinity.
    for (const Requirements& term : *pod.placement->affinity) {
      mutation.narrow_term.push_back(!term.empty() && needs_one(term));
    }
  }
  if (std::ranges::find(mutation.narrow_term, true) != mutation.narrow_term.end()) {
    mutation.accelerator_labels = choices;
  }
}

void PlanAccelerator(const Snapshot& snapshot, const Pod& pod, Mutation& mutation) {
  if (AcceleratorTypeLabel(pod).empty()) return;
  const AcceleratorType type = DemandOf(snapshot, pod).accelerator;
  if (type.empty()) return;
  PlanAffinity(snapshot, pod, type, mutation);
  const std::vector<Container>& containers = pod.spec->containers;
  const auto first_app = std::ranges::find(containers, Container::Role::kApp, &Container::role);
  if (first_app == containers.end()) return;
  const auto own = std::find_if(first_app, containers.end(),
                                [&](const Container& each) { return !snapshot.policy->sidecars.Covers(each.name); });
  mutation.device = ImpliedDevice(snapshot, pod, type);
  mutation.container = own == containers.end() ? 0 : own - first_app;
}

std::vector<Requirements> Narrowed(const Mutation& mutation, const std::vector<Requirements>& terms) {
  std::vector<Requirements> narrowed;
  for (size_t i = 0; i < terms.size(); ++i) {
    if (!mutation.narrow_term[i]) {
      narrowed.push_back(terms[i]);
      continue;
    }
    for (const Requirement& choice : mutation.accelerator_labels) {
      Requirements& term = narrowed.emplace_back(terms[i]);
      term.insert(std::ranges::find(term, label::kNodeName, &Requirement::key), choice);  // Fields follow expressions.
    }
  }
  return narrowed;
}

}  // namespace

Mutation PlanMutation(const Snapshot& snapshot, const Workload& workload, const Subject& subject) {
  Mutation mutation;
  const Pod& pod = workload.pod;
  const Policy& policy = *snapshot.policy;
  if (pod.mirror || workload.IsDaemon()) return mutation;
  if (!pod.labels.Find(label::kTier)) {
    PlanDefaultTier(snapshot, pod, subject, mutation);
  } else if (const Tier* tier = NamedTier(policy, pod); tier != nullptr && policy.MayUse(*tier, subject)) {
    PlanTier(*tier, pod, mutation);
  }
  PlanAccelerator(snapshot, pod, mutation);
  if (pod.spec->scheduler.empty() && pod.node.empty()) mutation.scheduler = policy.scheduling.scheduler_name;
  return mutation;
}

Pod WithoutTypeAffinity(const Inventory& inventory, Pod pod) {
  const Requirements added = LabelsForType(inventory, AcceleratorType::Parse(AcceleratorTypeLabel(pod)));
  if (added.empty() || !pod.placement->affinity) return pod;
  Placement placement = *pod.placement;
  bool unconstrained = false;
  for (Requirements& term : *placement.affinity) {
    const size_t erased =
        std::erase_if(term, [&](const Requirement& each) { return std::ranges::find(added, each) != added.end(); });
    unconstrained |= erased > 0 && term.empty();
  }
  if (unconstrained) placement.affinity.reset();
  pod.placement = std::make_shared<const Placement>(std::move(placement));
  return pod;
}

Pod Apply(const Mutation& mutation, Pod pod) {
  if (!mutation.default_tier.empty()) pod.labels = pod.labels.With({{label::kTier, mutation.default_tier}});
  Placement placement = *pod.placement;
  placement.node_selector = placement.node_selector.With(mutation.node_selector);
  placement.tolerations.insert(placement.tolerations.end(), mutation.tolerations.begin(), mutation.tolerations.end());
  if (!mutation.accelerator_labels.empty()) {
    placement.affinity = Narrowed(mutation, placement.affinity.value_or(std::vector<Requirements>(1)));
  }
  pod.placement = std::make_shared<const Placement>(std::move(placement));

  PodSpec spec = *pod.spec;
  if (!mutation.scheduler.empty()) spec.scheduler = mutation.scheduler;
  if (!mutation.device.empty()) {
    const auto first_app = std::ranges::find(spec.containers, Container::Role::kApp, &Container::role);
    MilliOf(first_app[static_cast<ptrdiff_t>(mutation.container)].requests, mutation.device) = 1000;
  }
  pod.spec = std::make_shared<const PodSpec>(std::move(spec));
  return pod;
}

}  // namespace plimsoll
