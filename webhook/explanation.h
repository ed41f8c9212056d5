// Why one workload fits or not, pool by pool.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "webhook/remedy.h"

namespace plimsoll {

struct PoolExplanation {
  std::string pool;
  Verdict verdict = Verdict::kUnknown;  // Of the workload as it is, were this the only pool.
  bool usable = false;                  // It fits here and is admitted, with no edit.
  std::string instance_type;            // Where it fits once any fix is made, else the nearest miss; or a node's name.
  std::vector<std::string> reasons;     // The arithmetic: one clause each.
  std::vector<PodEdit> fix;             // Empty if it is usable, or if no sensible edit makes it so.

  // For one pod once any fix is made; zero if it cannot run here, or if the price is not known.
  double node_price = 0;
  double hourly_cost = 0;  // The node's price x the pod's largest share of its CPU, memory or accelerators.
};

struct Explanation {
  std::string kind;
  std::string ns;
  std::string name;
  int64_t replicas = 1;
  std::string running_on;  // For a pod that has a node. All the rest is then about a replacement for it.
  Resources requests;      // Of one pod, with `sidecars`.
  Resources sidecars;
  Decision decision;
  std::vector<PoolExplanation> pools;  // Usable ones first, then by the size of the fix, then the cheapest.
};

Explanation ExplainWorkload(const Snapshot& snapshot, Workload workload, const Caller& caller);

// A pod or controller in the snapshot; empty if there is none.
std::optional<Workload> FindWorkload(const Snapshot& snapshot, Kind kind, std::string_view ns, std::string_view name);

std::string DescribeFix(const std::vector<PodEdit>& fix);  // One sentence; empty for no edits.

nlohmann::ordered_json ToJson(const Explanation& explanation);

}  // namespace plimsoll
