#include "cli/check_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/output.h"
#include "kube/client.h"
#include "kube/files.h"
#include "model/text.h"

namespace plimsoll {
namespace {

struct Totals {
  size_t denied = 0;
  size_t warned = 0;  // Allowed, with a warning.
  size_t stranded = 0;
};

Totals Total(const std::vector<CheckResult>& results) {
  Totals totals;
  for (const CheckResult& each : results) {
    totals.denied += each.decision.Allowed() ? 0 : 1;
    totals.warned += each.decision.Allowed() && each.Warns() ? 1 : 0;
    totals.stranded += each.stranded.size();
  }
  return totals;
}

std::vector<std::string> Additions(const Mutation& mutation) {
  std::vector<std::string> lines;
  if (!mutation.default_tier.empty()) lines.push_back(fmt::format("label {}: {}", label::kTier, mutation.default_tier));
  for (const auto& [key, value] : mutation.node_selector.Entries()) {
    lines.push_back(fmt::format("nodeSelector {}: {}", key, value));
  }
  for (const Toleration& each : mutation.tolerations) lines.push_back("toleration " + Describe(each));
  std::vector<std::string> choices;
  for (const Requirement& each : mutation.accelerator_labels) choices.push_back(Describe(each));
  if (!choices.empty()) lines.push_back(fmt::format("node affinity {}", fmt::join(choices, " or ")));
  if (!mutation.device.empty()) lines.push_back(fmt::format("request and limit {}: 1", mutation.device));
  if (!mutation.scheduler.empty()) lines.push_back("schedulerName: " + mutation.scheduler);
  return lines;
}

void PrintResult(const CheckResult& each) {
  const bool allowed = each.decision.Allowed();
  fmt::print(
      "{} {}{}{}\n",
      allowed ? Paint("allowed", each.Warns() ? Colour::kYellow : Colour::kGreen) : Paint("denied ", Colour::kRed),
      Printable(each.Title()), each.has_verdict ? fmt::format(" ({})", Name(each.decision.verdict)) : "",
      each.source.empty() ? "" : Paint(" from " + each.source, Colour::kDim));
  for (const Finding& finding : each.decision.findings) {
    fmt::print("  {}:{}: {}: {}\n", each.file, each.lines.LineOf(finding), Name(finding.action), finding.Text());
  }
  for (const auto& [workload, why] : each.stranded) {
    PrintHanging("    ", 6,
                 fmt::format("{} {}/{} ({}): {}", workload.kind, workload.ns, workload.name,
                             Counted(workload.pods, "pod"), why));
  }
  if (!allowed) return;
  for (const std::string& line : Additions(each.mutation)) fmt::print("  {}\n", Paint("+ " + line, Colour::kDim));
}

Json ToJson(const CheckResult& each) {
  Json findings = Json::array();
  for (const Finding& finding : each.decision.findings) {
    findings.push_back({{"rule", finding.rule},
                        {"action", Name(finding.action)},
                        {"message", finding.message},
                        {"fix", finding.fix},
                        {"file", each.file},
                        {"line", each.lines.LineOf(finding)}});
  }
  Json json = {{"kind", each.kind},
               {"namespace", each.ns},
               {"name", each.name},
               {"verdict", each.has_verdict ? Json(Name(each.decision.verdict)) : Json()},
               {"allowed", each.decision.Allowed()},
               {"findings", std::move(findings)},
               {"patch", each.patch.empty() ? Json::array() : Json::parse(each.patch)}};
  if (!each.source.empty()) json["source"] = each.source;
  for (const auto& [workload, why] : each.stranded) {
    json["stranded"].push_back({{"kind", workload.kind},
                                {"namespace", workload.ns},
                                {"name", workload.name},
                                {"pods", workload.pods},
                                {"reason", why}});
  }
  return json;
}

std::string UriOf(std::string_view path) {
  if (path.starts_with("./")) path.remove_prefix(2);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (size_t slash = 0; (slash = path.find('/')) != std::string_view::npos; path.remove_prefix(slash + 1)) {
    uri += EscapeQuery(std::string(path.substr(0, slash))) + "/";
  }
  return uri + EscapeQuery(std::string(path));
}

// In a SARIF message, brackets make a link.
std::string SarifText(std::string_view text) {
  std::string escaped;
  for (const char letter : Printable(text)) {
    if (letter == '[' || letter == ']' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

Json SarifResult(const CheckResult& each, const Finding& finding, size_t rule_index) {
  // A line of Helm's output is no line of its template.
  const bool rendered = !each.source.empty();
  const std::string& file = each.file == DisplayName("-") ? "stdin" : each.file;
  Json place;
  place["physicalLocation"]["artifactLocation"]["uri"] = UriOf(rendered ? each.source : file);
  place["physicalLocation"]["region"]["startLine"] = rendered ? 1 : each.lines.LineOf(finding);
  place["logicalLocations"].push_back({{"fullyQualifiedName", each.Title()}, {"kind", "resource"}});
  const char* level = finding.action == Action::kWarn ? "warning" : "note";
  return {{"ruleId", finding.rule},
          {"ruleIndex", rule_index},
          {"level", finding.action == Action::kEnforce ? "error" : level},
          {"message", {{"text", SarifText(fmt::format("{}: {} {}", each.Title(), finding.message, finding.fix))}}},
          {"locations", Json::array({std::move(place)})}};
}

}  // namespace

std::string CheckResult::Title() const { return fmt::format("{} {}{}{}", kind, ns, ns.empty() ? "" : "/", name); }

bool CheckResult::Warns() const {
  return std::ranges::find(decision.findings, Action::kWarn, &Finding::action) != decision.findings.end();
}

void PrintCheckText(const std::vector<CheckResult>& results) {
  std::vector<const CheckResult*> worst_first;
  worst_first.reserve(results.size());
  for (const CheckResult& each : results) worst_first.push_back(&each);
  std::ranges::stable_sort(worst_first, {},
                           [](const CheckResult* each) { return std::pair(each->decision.Allowed(), !each->Warns()); });
  for (const CheckResult* each : worst_first) PrintResult(*each);
  if (results.empty()) return fmt::print("Nothing to check: no workload, NodePool, node class or NodeOverlay.\n");
  const Totals totals = Total(results);
  fmt::print("\nChecked {}: {} denied, {} with warnings, {} clean{}.\n", Counted(results.size(), "object"),
             totals.denied, totals.warned, results.size() - totals.denied - totals.warned,
             totals.stranded > 0 ? fmt::format("; {} stranded", Counted(totals.stranded, "workload")) : "");
}

void PrintCheckJson(const std::vector<CheckResult>& results, const std::vector<std::string>& missing) {
  const Totals totals = Total(results);
  Json report = {{"summary",
                  {{"checked", results.size()},
                   {"denied", totals.denied},
                   {"warned", totals.warned},
                   {"stranded", totals.stranded}}},
                 {"missing", missing}};
  Json& list = report["results"] = Json::array();
  for (const CheckResult& each : results) list.push_back(ToJson(each));
  PrintJson(report);
}

void PrintCheckSarif(const std::vector<CheckResult>& results, const std::vector<std::string>& missing) {
  std::vector<std::string_view> ids;
  Json found = Json::array();
  for (const CheckResult& each : results) {
    for (const Finding& finding : each.decision.findings) {
      auto id = std::ranges::find(ids, finding.rule);
      if (id == ids.end()) id = ids.insert(id, finding.rule);
      found.push_back(SarifResult(each, finding, id - ids.begin()));
    }
  }
  Json driver = {{"name", "plimsoll"}, {"version", PLIMSOLL_VERSION}, {"rules", Json::array()}};
  for (const std::string_view id : ids) driver["rules"].push_back({{"id", id}});
  Json invocation = {{"executionSuccessful", true}};
  for (const std::string& kind : missing) {
    invocation["toolExecutionNotifications"].push_back(
        {{"level", "warning"}, {"message", {{"text", "Cannot read " + kind}}}});
  }
  Json run;
  run["tool"]["driver"] = std::move(driver);
  run["invocations"].push_back(std::move(invocation));
  run["results"] = std::move(found);
  Json log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  PrintJson(log);
}

}  // namespace plimsoll
