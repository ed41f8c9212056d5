// The smallest edit that gets a workload into one pool.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "webhook/admission.h"
#include "webhook/pod_edit.h"

namespace plimsoll {

struct Remedy {
  std::vector<PodEdit> edits;  // Empty if the workload is fine as it is.
  Demand demand;               // Once they are made.
};

// Every remedy is tried before it is returned: with its edits, admission allows the workload and it fits one of
// `pool`'s shapes. There is none if the pool lacks the devices that it asks for, or is closed to its namespace.
std::optional<Remedy> FindRemedy(const Snapshot& snapshot, const Inventory& pool, Workload workload,
                                 const Caller& caller);

// The shape that misses by least, keeping as many of the demand's labels as can be kept; null for an empty pool.
const Shape* NearestInPool(const Inventory& pool, const Demand& demand);

// The constraints that a shape fails, in the term that it comes nearest to meeting.
std::vector<std::string> UnmetKeys(const Demand& demand, const Shape& shape);

// The value that nodes of the shape have or can be given; empty if there is none to name.
std::string LabelValueOn(const Shape& shape, std::string_view key);

// A tier that holds the shape and that the workload may not use; null if there is none, as for any node agent.
const Tier* ClosedTier(const Policy& policy, const Shape& shape, const Workload& workload, const Caller& caller);

}  // namespace plimsoll
