// How much CPU and memory a node can lend to batch and mid pods. docs/overcommit.md gives the formulas.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/snapshot.h"

namespace plimsoll {

// Every term for one resource, in millicores or bytes. "High priority" is any pod that is neither batch nor free.
struct ReclaimTerms {
  int64_t capacity = 0;
  int64_t margin = 0;
  int64_t reserved = 0;
  int64_t system_usage = 0;
  int64_t host_applications = 0;  // High-priority ones.
  int64_t system = 0;             // max(system_usage + host_applications, reserved)
  int64_t high_usage = 0;
  int64_t high_requests = 0;
  int64_t high_peak = 0;  // The sum of max(request, usage).
  int64_t batch = 0;      // As published, so CPU is normalised.

  int64_t prod_requests = 0;
  int64_t unallocated = 0;
  int64_t prod_reclaimable = 0;
  int64_t unused = 0;
  int64_t mid = 0;
};

// For a node, or for one of its NUMA zones.
struct Reclaim {
  std::string zone;
  ReclaimTerms cpu;
  ReclaimTerms memory;

  Resources Offer() const;  // Under the names in kReclaimedResources.
};

struct NodeReclaim {
  enum class Metric : uint8_t { kValid, kMissing, kIncomplete, kStale };
  enum class Origin : uint8_t { kNone, kKoordinator, kMetricsApi, kMetricsApiNodeOnly };

  Metric metric = Metric::kMissing;
  Origin origin = Origin::kNone;
  UnixSeconds measured = 0;
  Reclaim whole;               // All zero unless the metric is valid.
  std::vector<Reclaim> zones;  // Empty unless it is.

  bool Valid() const { return metric == Metric::kValid; }
};

std::string_view Name(NodeReclaim::Metric metric);
std::string_view Name(NodeReclaim::Origin origin);

NodeReclaim ReclaimOf(const Snapshot& snapshot, const NodeState& state, UnixSeconds now);

// The batch and mid resources that the node offers at `now`, before `state.requested` is taken off; none if its metric
// is not valid. One pass over the node's pods.
Resources ReclaimableNow(const Snapshot& snapshot, const NodeState& state, UnixSeconds now);

// The batch and mid part of `resources`.
Resources ReclaimedPart(const Resources& resources);

// Whether PodMetrics would sharpen any answer: some node is measured by metrics.k8s.io and not by Koordinator.
bool NeedsPodUsage(const Snapshot& snapshot);

// Whether an offer that was published `age` seconds ago should give way to `current`.
bool IsDueForRewrite(const Overcommit& settings, const Resources& published, const Resources& current, int64_t age);

}  // namespace plimsoll
