// What /mutate writes into a new pod, so that the scheduler and the autoscaler both see the policy.
#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.h"
#include "codec/value.h"

namespace plimsoll {

// Only ever adds or narrows. Planning it again on its own result gives an empty one.
struct Mutation {
  std::string default_tier;  // For the tier label.
  Labels node_selector;
  std::vector<Toleration> tolerations;
  Requirements accelerator_labels;  // Any one of them selects the pod's accelerator type.
  std::vector<bool> narrow_term;    // For each required affinity term, whether it needs one of those.
  std::string device;               // A resource of which one is to be added...
  size_t container = 0;             // ...to this app container.
  std::string scheduler;
};

Mutation PlanMutation(const Snapshot& snapshot, const Workload& workload, const Subject& subject);

Pod Apply(const Mutation& mutation, Pod pod);

// The pod without the affinity that stands for its accelerator type. That says no more than the type does, and
// findings should quote only what the author wrote.
Pod WithoutTypeAffinity(const Inventory& inventory, Pod pod);

// A mutation as a JSON Patch for the pod or template that it was planned on; empty if there is nothing to change.
std::string PatchFor(const Mutation& mutation, Value pod);

}  // namespace plimsoll
