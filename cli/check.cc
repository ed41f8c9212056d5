#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/inputs.h"
#include "cli/output.h"
#include "codec/pod.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "model/text.h"
#include "webhook/admission.h"

namespace plimsoll {
namespace {

struct CheckOptions {
  Inputs inputs;
  std::vector<std::string> files;
  std::string ns = "default";
  std::string user;
  std::string format;
};

struct CheckResult {
  std::string kind;
  std::string ns;
  std::string name;
  std::string file;
  int line = 0;
  Decision decision;
  std::string patch;
};

void PrintText(const std::vector<CheckResult>& results) {
  for (const CheckResult& each : results) {
    const bool allowed = each.decision.Allowed();
    fmt::print("{} {} {}/{} ({})\n", Paint(allowed ? "allowed" : "denied ", allowed ? Colour::kGreen : Colour::kRed),
               each.kind, Printable(each.ns), Printable(each.name), Name(each.decision.verdict));
    for (const Finding& finding : each.decision.findings) {
      fmt::print("  {}:{}: {}: {}\n", each.file, each.line, Name(finding.action), finding.Text());
    }
    if (!each.patch.empty()) fmt::print("  {}\n", Paint("patch: " + each.patch, Colour::kDim));
  }
}

Json ToJson(const CheckResult& each) {
  Json findings = Json::array();
  for (const Finding& finding : each.decision.findings) {
    findings.push_back({{"rule", finding.rule},
                        {"action", Name(finding.action)},
                        {"message", finding.message},
                        {"fix", finding.fix},
                        {"file", each.file},
                        {"line", each.line}});
  }
  return {{"kind", each.kind},
          {"namespace", each.ns},
          {"name", each.name},
          {"verdict", Name(each.decision.verdict)},
          {"allowed", each.decision.Allowed()},
          {"findings", findings},
          {"patch", each.patch.empty() ? Json::array() : Json::parse(each.patch)}};
}

int Check(const CheckOptions& options) {
  const std::shared_ptr<const Snapshot> snapshot = options.inputs.Load();
  std::vector<CheckResult> results;
  bool denied = false;
  ForEachObjectIn(options.files, [&](Kind kind, Value object, const std::string& file) {
    if (!IsWorkload(kind)) return;
    Workload workload = DecodeWorkload(kind, object);
    if (workload.pod.ns.empty()) workload.pod.ns = options.ns;
    const Admission admission = Admit(*snapshot, workload, {options.user, Now()});
    results.push_back({workload.kind, workload.pod.ns, workload.pod.name, file, object.Line(), admission.decision,
                       PatchFor(admission.mutation, PodTemplateOf(kind, object))});
    denied |= !admission.decision.Allowed();
  });
  if (options.format == "json") {
    Json list = Json::array();
    for (const CheckResult& each : results) list.push_back(ToJson(each));
    PrintJson({{"results", std::move(list)}});
  } else {
    PrintText(results);
  }
  return denied ? kExitFindings : kExitClean;
}

}  // namespace

Command CheckCommand() {
  const auto options = std::make_shared<CheckOptions>();
  return {"check", "Show what admission would do with manifests",
          Flags{{"files", "PATH", &options->files, "Manifests, folders of them, or - for standard input", {}, true},
                {"-n,--namespace", "NAME", &options->ns, "For manifests that name none"},
                {"--user", "NAME", &options->user, "Who applies them, for exemptions"},
                OutputFlag(options->format)} +
              options->inputs.Describe(),
          [options] { return Check(*options); }};
}

}  // namespace plimsoll
