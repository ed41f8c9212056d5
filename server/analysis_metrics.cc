#include "server/analysis_metrics.h"

#include <algorithm>
#include <array>
#include <set>

#include "analyzers/survey.h"
#include "model/quantity.h"
#include "webhook/analysis.h"

namespace plimsoll {
namespace {

// One value of an analyzer's findings, exported by pool.
struct PoolGauge {
  std::string_view analyzer;
  std::string_view key;
  const char* name;
  const char* help;
  double scale = 1;
};

constexpr auto kPoolGauges = std::to_array<PoolGauge>({
    {"capacity-utilization", "launchableNodes", "plimsoll_pool_launchable_nodes",
     "The most whole nodes that the pool's limits still allow."},
    {"max-workload-memory", "maxWorkloadMiB", "plimsoll_pool_max_workload_memory_bytes",
     "The most memory that one workload can get in the pool.", kMi},
    {"idle-accelerators", "idleDevices", "plimsoll_pool_idle_accelerators", "Accelerators that no pod has requested."},
    {"idle-accelerators", "hourlyCost", "plimsoll_pool_idle_accelerator_hourly_cost",
     "Their share of the hourly price of their nodes."},
});

double AsNumber(const Observation::Datum& datum) {
  const auto* whole = std::get_if<int64_t>(&datum);
  return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(datum);
}

}  // namespace

std::vector<Sample> AnalysisSamples(const Snapshot& snapshot, UnixSeconds now) {
  std::set<std::string> pools;
  for (const SurveyedPool& pool : SurveyPools(snapshot)) {
    if (pools.size() < kMostPoolsInMetrics) pools.insert(pool.name);
  }
  std::vector<Sample> samples;
  std::map<std::pair<std::string_view, Severity>, double> counts;
  std::map<std::pair<std::string_view, std::string>, Severity> worst;
  std::map<std::string, double> pending;
  std::map<std::string, double> violating;
  if (!IsUnreadable(snapshot, Kind::kPod)) pending = {{"now", 0}, {"later", 0}, {"never", 0}, {"unknown", 0}};
  ForEachObservation(snapshot, {.now = now, .every_instance_type = false}, [&](const Observation& seen) {
    ++counts[{seen.analyzer, seen.severity}];
    if (const auto* verdict = seen.Find("verdict")) {
      pending[std::get<std::string>(*verdict)] += AsNumber(*seen.Find("pods"));
    }
    if (const auto* rules = seen.Find("rules")) {
      for (const std::string& rule : std::get<std::vector<std::string>>(*rules)) {
        violating[rule] += AsNumber(*seen.Find("pods"));
      }
    }
    if (!pools.contains(seen.pool)) return;
    Severity& severity = worst[{seen.analyzer, seen.pool}];
    severity = std::max(severity, seen.severity);
    for (const PoolGauge& gauge : kPoolGauges) {
      const Observation::Datum* value = gauge.analyzer == seen.analyzer ? seen.Find(gauge.key) : nullptr;
      if (value != nullptr) {
        samples.push_back({gauge.name, gauge.help, {{"pool", seen.pool}}, AsNumber(*value) * gauge.scale});
      }
    }
  });
  for (const std::string& analyzer : AnalyzerNames()) {
    for (const Severity severity : {Severity::kOk, Severity::kInfo, Severity::kWarning, Severity::kCritical}) {
      const auto count = counts.find({analyzer, severity});
      samples.push_back({"plimsoll_analysis_findings",
                         "Findings of plimsoll analyze.",
                         {{"analyzer", analyzer}, {"severity", std::string(Name(severity))}},
                         count != counts.end() ? count->second : 0});
    }
  }
  for (const auto& [key, severity] : worst) {
    samples.push_back({"plimsoll_pool_finding_severity",
                       "The pool's worst finding: 0 ok, 1 info, 2 warning, 3 critical.",
                       {{"analyzer", std::string(key.first)}, {"pool", key.second}},
                       static_cast<double>(severity)});
  }
  for (const auto& [verdict, pods] : pending) {
    samples.push_back({"plimsoll_pending_pods", "Pods with no node, by verdict.", {{"verdict", verdict}}, pods});
  }
  for (const auto& [rule, pods] : violating) {
    samples.push_back({"plimsoll_policy_violating_pods",
                       "Running pods that the policy would deny, by rule.",
                       {{"rule", rule}},
                       pods});
  }
  samples.push_back(
      {"plimsoll_analysis_timestamp_seconds", "When the findings were worked out.", {}, static_cast<double>(now)});
  return samples;
}

}  // namespace plimsoll
