// What every analyzer starts from.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analyzers/observation.h"
#include "cluster/snapshot.h"

namespace plimsoll {

// One pool as people think of it: what it can launch together with the nodes that it has.
struct SurveyedPool {
  std::string name;
  const NodePool* node_pool = nullptr;
  const ShapeGroup* launchable = nullptr;  // Null for a pool that is only live nodes.
  Inventory::Groups groups;                // That one first, then the live ones.

  void ForEachShape(const std::function<void(const Shape&)>& visit) const;
  void ForEachNode(const std::function<void(const Node&)>& visit) const;

  // Whether it is there for accelerators: it has such nodes, or can launch nothing else.
  bool IsForAccelerators() const;

  Observation Blank() const;  // With this pool as its subject.
};

std::vector<SurveyedPool> SurveyPools(const Snapshot& snapshot);  // By name.

struct Survey {
  const Snapshot& snapshot;
  const Policy& policy;
  std::vector<SurveyedPool> pools;
  UnixSeconds now = 0;
  bool every_instance_type = true;  // Otherwise max-workload-memory sums up each pool in one observation.
};

// Whether objects of the kind may exist that the snapshot lacks, so that their absence proves nothing.
bool IsUnreadable(const Snapshot& snapshot, Kind kind);

// Whether any node of the pool is, or would be, in the tier.
bool ServesTier(const SurveyedPool& pool, const Tier& tier);

// The resource that the machine's accelerators go by, advertised or not; empty if it has none.
std::string_view DeviceResourceOf(const Machine& machine);

// The node's instance type, else its name.
std::string TypeOrName(const Shape& shape);

}  // namespace plimsoll
