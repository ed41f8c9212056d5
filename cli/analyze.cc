#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/output.h"
#include "kube/clock.h"
#include "model/error.h"
#include "model/text.h"
#include "webhook/analysis.h"

namespace plimsoll {
namespace {

constexpr size_t kMostShown = 15;  // For one analyzer and severity.

struct AnalyzeOptions {
  Inputs inputs;
  std::vector<std::string> only;
  double warning = 0;
  double critical = 0;
  bool all = false;
  bool strict = false;
  std::string format;
};

std::shared_ptr<const Snapshot> Load(const AnalyzeOptions& options) {
  Policy policy = *options.inputs.LoadPolicy();
  Thresholds& thresholds = policy.thresholds;
  if (options.warning != 0) thresholds.warning = options.warning;
  if (options.critical != 0) thresholds.critical = options.critical;
  if (!(thresholds.warning >= 0 && thresholds.warning <= thresholds.critical && thresholds.critical <= 100)) {
    throw InputError(fmt::format("--warning ({}) and --critical ({}) must be percentages, the first no greater",
                                 thresholds.warning, thresholds.critical));
  }
  Store store(std::make_shared<const Policy>(std::move(policy)), options.inputs.LoadCatalogs());
  options.inputs.Fill(store, {Kind::kNodeClaim, Kind::kEvent});
  return store.Publish();
}

// The findings of one analyzer at one severity.
void PrintSection(std::span<const Observation> section, bool all) {
  constexpr std::array kColours = {Colour::kGreen, Colour::kPlain, Colour::kYellow, Colour::kRed};
  const Severity severity = section.front().severity;
  fmt::print("{} {}\n", Paint(Name(severity), kColours.at(static_cast<size_t>(severity))),
             Paint(section.front().analyzer, Colour::kBold));
  const std::span<const Observation> shown = section.first(all ? section.size() : std::min(section.size(), kMostShown));
  size_t width = 0;
  for (const Observation& each : shown) width = std::max(width, std::min<size_t>(each.subject.size(), 40));
  for (const Observation& each : shown) {
    PrintHanging(fmt::format("  {:{}}  ", each.subject, width), width + 4, each.message);
    if (!each.fix.empty()) PrintHanging(std::string(width + 4, ' '), width + 4, "Fix: " + each.fix, Colour::kDim);
  }
  if (shown.size() < section.size()) fmt::print("  and {} more; --all shows them\n", section.size() - shown.size());
  fmt::print("\n");
}

void PrintText(const std::vector<Observation>& findings, bool all) {
  std::map<Severity, size_t> counts;
  for (auto first = findings.begin(); first != findings.end();) {
    const auto last = std::find_if(first, findings.end(), [&](const Observation& each) {
      return each.severity != first->severity || each.analyzer != first->analyzer;
    });
    PrintSection({first, last}, all);
    counts[first->severity] += last - first;
    first = last;
  }
  fmt::print("{} critical, {}, {} info, {} ok.\n", counts[Severity::kCritical],
             Counted(counts[Severity::kWarning], "warning"), counts[Severity::kInfo], counts[Severity::kOk]);
}

// One finding to a line: fifty open-ended pools make some sixty thousand.
void PrintJsonLines(const std::vector<Observation>& findings) {
  fmt::print("{{\"findings\": [");
  for (const Observation& each : findings) {
    fmt::print("{}\n  {}", &each == findings.data() ? "" : ",", CompactJson(ToJson(each)));
  }
  fmt::print("\n]}}\n");
}

int Analyze(const AnalyzeOptions& options) {
  const std::shared_ptr<const Snapshot> snapshot = Load(options);
  const bool json = options.format == "json";
  const std::vector<Observation> findings = AnalyzeCluster(*snapshot, {Now(), json || options.all, options.only});
  if (json) {
    PrintJsonLines(findings);
  } else {
    PrintText(findings, options.all);
    PrintIfPartial(*snapshot);
  }
  const Severity failing = options.strict ? Severity::kWarning : Severity::kCritical;
  return !findings.empty() && findings.front().severity >= failing ? kExitFindings : kExitClean;
}

}  // namespace

Command AnalyzeCommand() {
  const auto options = std::make_shared<AnalyzeOptions>();
  return {
      "analyze", "Report on the cluster's pools, tiers and workloads",
      Flags{{"--analyzer", "NAME", &options->only, "Run only this analyzer; repeatable", AnalyzerNames()},
            {"--warning", "PERCENT", &options->warning, "Pool use that is a warning (default: the policy's, or 80)"},
            {"--critical", "PERCENT", &options->critical, "Pool use that is critical (default: the policy's, or 90)"},
            {"--all", "", &options->all, "In text, show every finding and every instance type"},
            {"--strict", "", &options->strict, "Exit with status 1 on warnings too"},
            OutputFlag(options->format)} +
          options->inputs.Describe(),
      [options] { return Analyze(*options); }};
}

}  // namespace plimsoll
