// Tenants, nodes and pools against the cluster's capacity: what `plimsoll capacity` prints and the page draws.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analyzers/overcommit.h"
#include "cluster/pool_load.h"

namespace plimsoll {

struct Amounts {
  Resources resources;
  std::map<std::string, int64_t, std::less<>> accelerators;  // By type: see AcceleratorName.

  // `more` of `node`, whose type its devices are counted under.
  void Add(const Resources& more, const Machine& node);
  int64_t Devices(std::string_view type) const;
};

// The model ("h100"), or the resource where no label gives one; empty for a machine with no devices.
std::string_view AcceleratorName(const Machine& machine);

struct TenantRow {
  std::string name;
  std::vector<std::string> namespaces;
  Amounts requests;                        // By its pods on the selected nodes.
  Resources pending;                       // By its pods that have no node.
  Limits quota;                            // Summed over its namespaces.
  std::vector<std::string> partial_quota;  // Resources that some of its namespaces limit and others do not.
  double hourly_cost = 0;
};

struct NodeRow {
  const NodeState* state = nullptr;
  bool schedulable = true;
  int64_t stranded = 0;  // Free devices that lack the CPU, memory or pod slot to be used.
  NodeReclaim reclaim;
};

// The most that a pool could add in nodes of one type, within its limits.
struct Launchable {
  const Shape* shape = nullptr;
  std::optional<int64_t> nodes;  // Unset if nothing limits it.
};

struct PoolRow {
  std::string name;
  int64_t nodes = 0;  // These three count the selected nodes; the rest describe the whole pool.
  Amounts allocatable;
  Amounts requests;
  Limits limits;
  PoolLoad load;
  Thresholds thresholds;
  std::optional<Launchable> launchable;

  std::string_view Severity() const;  // "ok", "warning" or "critical".
};

// What is free on the schedulable node with the most free devices of one type or, for no type, the most free CPU.
struct LargestJob {
  std::string accelerator;
  const NodeState* state = nullptr;
  int64_t devices = 0;
  int64_t cpu = 0;
  int64_t memory = 0;
};

// Points into the snapshot that it was made from. Every list is sorted by name.
struct CapacityReport {
  UnixSeconds at = 0;
  size_t all_nodes = 0;
  Amounts capacity;
  Amounts allocatable;
  Amounts requests;
  Resources reclaimable;
  std::vector<TenantRow> tenants;
  std::vector<NodeRow> nodes;
  std::vector<PoolRow> pools;
  std::vector<LargestJob> largest_jobs;
  Amounts stranded;

  double hourly_cost = 0;
  double idle_cost = 0;  // The part that no tenant requests.
  int64_t unpriced_nodes = 0;
  std::set<std::string> prices_dates;
};

// Covers the nodes that `selector` matches. The age of metrics is judged at `now`.
CapacityReport ReportCapacity(const Snapshot& snapshot, const Selector& selector, UnixSeconds now);

// The parts of ReportCapacity. With `only_occupied`, pools with none of `nodes` are left out.
NodeRow DescribeNode(const Snapshot& snapshot, const NodeState& state, UnixSeconds now);
std::vector<TenantRow> TallyTenants(const Snapshot& snapshot, const std::vector<NodeRow>& nodes);
std::vector<PoolRow> TallyPools(const Snapshot& snapshot, const std::vector<NodeRow>& nodes, bool only_occupied);

// kubectl's syntax: "a=b,c!=d,e in (f,g),h,!i". Throws InputError.
Selector ParseLabelSelector(std::string_view text);

}  // namespace plimsoll
