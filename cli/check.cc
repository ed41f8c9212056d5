#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>

#include "analyzers/coverage.h"
#include "analyzers/instance_match.h"
#include "cli/author.h"
#include "cli/check_report.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cluster/what_if.h"
#include "codec/json.h"
#include "codec/object.h"
#include "codec/pod.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "model/error.h"
#include "model/text.h"
#include "webhook/change_impact.h"

namespace plimsoll {
namespace {

struct CheckOptions {
  Inputs inputs;
  std::vector<std::string> files;
  Author author;
  bool strict = false;
  std::string format;
};

// All are read before any is judged, since they are applied together.
struct Manifest {
  Kind kind;
  Object object;
  std::string pod_json;
  CheckResult result;
};

void Add(Kind kind, Value value, const std::string& file, const CheckOptions& options,
         std::vector<Manifest>& manifests) {
  if (!IsWorkload(kind) && !ShapesCluster(kind)) return;
  if (ShapesCluster(kind)) value.Require("metadata").Require("name");  // It says which object is replaced.
  Manifest manifest{kind, IsWorkload(kind) ? options.author.Decode(kind, value) : DecodeObject(kind, value).value()};
  manifest.result = {.kind = std::string(Info(kind).name),
                     .name = value["metadata"]["name"].Text(),
                     .file = file,
                     .lines = {kind, value}};
  if (const auto* workload = std::get_if<Workload>(&manifest.object)) {
    manifest.result.ns = workload->pod.ns;
    manifest.result.name = workload->pod.name;
    manifest.pod_json = PodTemplateOf(kind, value).Json();
  }
  manifests.push_back(std::move(manifest));
}

// `helm template` heads each document with "# Source: chart/templates/x.yaml". By line; a bare "---" ends one.
std::map<int, std::string> HelmSources(const std::string& text) {
  const std::string lead = "# Source: ";
  std::map<int, std::string> sources = {{0, ""}};
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    if (absl::StartsWith(line, "---")) sources[number] = "";
    if (absl::StartsWith(line, lead)) {
      sources[number] = Printable(std::string(absl::StripAsciiWhitespace(line.substr(lead.size()))));
    }
  }
  return sources;
}

void ReadStandardInput(const CheckOptions& options, std::vector<Manifest>& manifests) {
  const std::string text = ReadFile("-");
  const std::string name = DisplayName("-");
  const size_t first = manifests.size();
  ForEachObjectInText(text, name, [&](Kind kind, Value object, const std::string& file) {
    Add(kind, object, file, options, manifests);
  });

  const std::map<int, std::string> sources = HelmSources(text);
  for (size_t i = first; i < manifests.size(); ++i) {
    CheckResult& result = manifests[i].result;
    result.source = std::prev(sources.upper_bound(result.lines.object()))->second;
  }
}

std::vector<Manifest> ReadManifests(const CheckOptions& options) {
  std::vector<Manifest> manifests;
  for (const std::string& path : options.files) {
    if (path == "-") {
      ReadStandardInput(options, manifests);
      continue;
    }
    ForEachObjectIn(
        {path}, [&](Kind kind, Value object, const std::string& file) { Add(kind, object, file, options, manifests); });
  }
  return manifests;
}

void JudgeWorkloads(const Snapshot& snapshot, const Caller& caller, std::vector<Manifest>& manifests) {
  JsonParser parser;
  for (Manifest& each : manifests) {
    const auto* workload = std::get_if<Workload>(&each.object);
    if (workload == nullptr) continue;
    Admission admission = Admit(snapshot, *workload, caller);
    each.result.has_verdict = true;
    each.result.decision = std::move(admission.decision);
    each.result.patch = PatchFor(admission.mutation, parser.Parse(each.pod_json));
    each.result.mutation = std::move(admission.mutation);
  }
}

void LintNodePools(const Snapshot& snapshot, std::vector<Manifest>& manifests) {
  const std::vector<SurveyedPool> pools = SurveyPools(snapshot);
  for (Manifest& each : manifests) {
    if (each.kind != Kind::kNodePool) continue;
    const Observation seen = MatchInstances(snapshot, *std::ranges::find(pools, each.result.name, &SurveyedPool::name));
    if (seen.severity != Severity::kCritical) continue;
    std::string message = Printable(seen.message);
    message[0] = absl::ascii_tolower(message[0]);
    each.result.decision.findings.push_back({"pool-matches-nothing", Action::kWarn, std::move(message), seen.fix});
  }
}

// `changes[i]` leads from `stages[i]` to the next.
void ListStranded(const std::vector<Snapshot>& stages, const std::vector<CheckResult*>& changes,
                  const std::vector<Manifest>& manifests, UnixSeconds now) {
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, Verdict> replaced;
  for (const Manifest& each : manifests) {
    replaced[{each.result.kind, each.result.ns, each.result.name}] = each.result.decision.verdict;
  }
  std::vector<std::vector<Stranded>> by_change(changes.size());
  for (Stranded& each : FindStranded(stages)) {
    // A workload whose new manifest comes with the change, and fits, has been taken care of.
    const auto update = replaced.find({each.kind, each.ns, each.name});
    if (update == replaced.end() || update->second == Verdict::kNever) {
      by_change[each.change].push_back(std::move(each));
    }
  }
  for (size_t i = 0; i < changes.size(); ++i) {
    if (!by_change[i].empty()) changes[i]->decision.findings.push_back(NameStranded(by_change[i]));
    for (const Stranded& each : by_change[i]) {
      changes[i]->stranded.emplace_back(each, WhyStranded(stages.back(), each, now));
    }
  }
}

int Check(const CheckOptions& options) {
  std::vector<Manifest> manifests = ReadManifests(options);
  const bool changes_shapes = std::ranges::any_of(manifests, ShapesCluster, &Manifest::kind);
  const std::vector<Kind> controllers = {Kind::kDeployment, Kind::kStatefulSet, Kind::kJob, Kind::kCronJob};
  // The cluster as it is, and then after each change in turn.
  std::vector<Snapshot> stages = {*options.inputs.Load(changes_shapes ? controllers : std::vector<Kind>())};
  std::vector<CheckResult*> changes;
  for (Manifest& each : manifests) {
    if (!ShapesCluster(each.kind)) continue;
    stages.push_back(WhatIf(stages.back(), each.kind, each.object));
    changes.push_back(&each.result);
  }
  const Caller caller{options.author.user, Now()};
  JudgeWorkloads(stages.back(), caller, manifests);
  LintNodePools(stages.back(), manifests);
  ListStranded(stages, changes, manifests, caller.now);

  std::vector<CheckResult> results;
  results.reserve(manifests.size());
  for (Manifest& each : manifests) results.push_back(std::move(each.result));
  const std::vector<std::string> missing = UnreadableKinds(stages.front());
  if (options.format == "json") {
    PrintCheckJson(results, missing);
  } else if (options.format == "sarif") {
    PrintCheckSarif(results, missing);
  } else {
    PrintCheckText(results);
    PrintIfPartial(stages.front());
  }
  const auto fails = [&](const CheckResult& each) {
    return !each.decision.Allowed() || (options.strict && each.Warns());
  };
  return std::ranges::any_of(results, fails) || (options.strict && !missing.empty()) ? kExitFindings : kExitClean;
}

}  // namespace

Command CheckCommand() {
  const auto options = std::make_shared<CheckOptions>();
  return {"check", "Show what admission would do with manifests, and which workloads they would strand",
          Flags{Required({"files", "PATH", &options->files, "Manifests, folders of them, or - for standard input"}),
                {"--strict", "", &options->strict,
                 "Exit with status 1 on warnings too, or if the cluster is partly unreadable"},
                OutputFlag(options->format, {"text", "json", "sarif"})} +
              options->author.Describe() + options->inputs.Describe(),
          [options] { return Check(*options); }};
}

}  // namespace plimsoll
