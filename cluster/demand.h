// A workload's demand under the policy, and its verdict on a snapshot.
#pragma once

#include "cluster/snapshot.h"
#include "fit/verdict.h"

namespace plimsoll {

// Demand::Of, plus what the policy and the pod's labels add: the sidecar allowance, the tier's node selector and the
// accelerator type, with one device if the pod gives no count. Tolerations are never added; /mutate does that.
Demand DemandOf(const Snapshot& snapshot, const Workload& workload);
Demand DemandOf(const Snapshot& snapshot, const Pod& pod);

// The resource of which a pod that names `type` but no count gets one; empty if the pod gives a count, even zero.
std::string ImpliedDevice(const Snapshot& snapshot, const Pod& pod, const AcceleratorType& type);

// The tier that the pod's label names; null if it names none, or one that the policy lacks.
const Tier* NamedTier(const Policy& policy, const Pod& pod);

// Whether a live node could take the demand at this moment, given that its labels match.
bool HasRoomNow(const NodeState& state, const Demand& demand);

// See Assess for `find_room`.
Fit Judge(const Snapshot& snapshot, const Demand& demand, bool find_room = true);

// Whether nodes of this shape are, or can be launched, in the tier.
bool InTier(const Tier& tier, const Shape& shape);

}  // namespace plimsoll
