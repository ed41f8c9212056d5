#include "webhook/analysis.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "analyzers/checks.h"
#include "webhook/pod_analyzers.h"

namespace plimsoll {
namespace {

struct Analyzer {
  std::string_view name;
  void (*run)(const Survey&, const Observer&);
};

// Names are public: they are in reports and on metrics. Within one severity, findings come in this order.
constexpr auto kAnalyzers = std::to_array<Analyzer>({
    {"coverage", AnalyzeCoverage},
    {"instance-match", AnalyzeInstanceMatch},
    {"tier-mapping", AnalyzeTierMapping},
    {"capacity-utilization", AnalyzeCapacityUtilization},
    {"device-plugin", AnalyzeDevicePlugin},
    {"advertised-devices", AnalyzeAdvertisedDevices},
    {"idle-accelerators", AnalyzeIdleAccelerators},
    {"wasted-launches", AnalyzeWastedLaunches},
    {"memory-estimate", AnalyzeMemoryEstimate},
    {"max-workload-memory", AnalyzeMaxWorkloadMemory},
    {"estimation-accuracy", AnalyzeEstimationAccuracy},
    {"pending-pods", AnalyzePendingPods},
    {"policy-violations", AnalyzePolicyViolations},
});

}  // namespace

std::vector<std::string> AnalyzerNames() {
  std::vector<std::string> names;
  names.reserve(kAnalyzers.size());
  for (const Analyzer& analyzer : kAnalyzers) names.emplace_back(analyzer.name);
  return names;
}

void ForEachObservation(const Snapshot& snapshot, const AnalysisOptions& options, const Observer& visit) {
  const Survey survey{snapshot, *snapshot.policy, SurveyPools(snapshot), options.now, options.every_instance_type};
  for (const Analyzer& analyzer : kAnalyzers) {
    // A partial report always says that it is one.
    const bool wanted = options.only.empty() || analyzer.run == AnalyzeCoverage ||
                        std::ranges::find(options.only, analyzer.name) != options.only.end();
    if (!wanted) continue;
    analyzer.run(survey, [&](Observation seen) {
      seen.analyzer = analyzer.name;
      visit(std::move(seen));
    });
  }
}

std::vector<Observation> AnalyzeCluster(const Snapshot& snapshot, const AnalysisOptions& options) {
  std::vector<Observation> all;
  ForEachObservation(snapshot, options, [&](Observation seen) { all.push_back(std::move(seen)); });
  std::ranges::stable_sort(all, {}, [](const Observation& each) {
    return std::tuple(-static_cast<int>(each.severity), std::ranges::find(kAnalyzers, each.analyzer, &Analyzer::name),
                      std::string_view(each.subject));
  });
  return all;
}

nlohmann::ordered_json ToJson(const Observation& observation) {
  nlohmann::ordered_json json;
  json["analyzer"] = observation.analyzer;
  json["subject"] = observation.subject;
  json["severity"] = Name(observation.severity);
  json["message"] = observation.message;
  json["fix"] = observation.fix;
  auto& values = json["values"] = nlohmann::ordered_json::object();
  for (const auto& entry : observation.values) {
    std::visit([&](const auto& value) { values[std::string(entry.first)] = value; }, entry.second);
  }
  return json;
}

nlohmann::ordered_json ToJson(const std::vector<Observation>& observations) {
  nlohmann::ordered_json findings = nlohmann::ordered_json::array();
  for (const Observation& each : observations) findings.push_back(ToJson(each));
  return {{"findings", std::move(findings)}};
}

}  // namespace plimsoll
