// Every finding about a cluster. It is here, above analyzers/, because two analyzers apply the admission rules.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "analyzers/observation.h"
#include "cluster/snapshot.h"

namespace plimsoll {

struct AnalysisOptions {
  UnixSeconds now = 0;
  bool every_instance_type = true;  // Otherwise max-workload-memory sums up each pool in one finding.
  std::vector<std::string> only;    // Names of analyzers; empty runs them all.
};

std::vector<std::string> AnalyzerNames();

// The snapshot should hold NodeClaims and Events as well as the kinds that every command reads.
void ForEachObservation(const Snapshot& snapshot, const AnalysisOptions& options, const Observer& visit);

// The same, worst first.
std::vector<Observation> AnalyzeCluster(const Snapshot& snapshot, const AnalysisOptions& options);

nlohmann::ordered_json ToJson(const Observation& observation);
nlohmann::ordered_json ToJson(const std::vector<Observation>& observations);  // {"findings": [...]}

}  // namespace plimsoll
