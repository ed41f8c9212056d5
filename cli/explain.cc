#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "analyzers/coverage.h"
#include "analyzers/observation.h"
#include "analyzers/survey.h"
#include "cli/author.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "codec/pod.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "model/error.h"
#include "model/text.h"
#include "webhook/explanation.h"

namespace plimsoll {
namespace {

struct ExplainOptions {
  Inputs inputs;
  std::string target;
  std::string file;
  Author author;
  std::string format;
};

struct Reference {
  Kind kind = Kind::kPod;
  std::string name;
};

// As kubectl spells them: "trainer-0", "deploy/web", "statefulsets/db".
Reference ParseReference(const std::string& text) {
  constexpr auto kShortNames = std::to_array<std::pair<std::string_view, Kind>>({{"po", Kind::kPod},
                                                                                 {"ds", Kind::kDaemonSet},
                                                                                 {"deploy", Kind::kDeployment},
                                                                                 {"sts", Kind::kStatefulSet},
                                                                                 {"rs", Kind::kReplicaSet},
                                                                                 {"job", Kind::kJob},
                                                                                 {"cj", Kind::kCronJob}});
  const size_t slash = text.find('/');
  if (slash == std::string::npos) return Reference{Kind::kPod, text};
  const std::string word = absl::AsciiStrToLower(text.substr(0, std::min(slash, text.find('.'))));
  for (const auto& [short_name, kind] : kShortNames) {
    const std::string_view plural = Info(kind).plural;
    if (word == short_name || word == plural || word + "s" == plural) return Reference{kind, text.substr(slash + 1)};
  }
  throw InputError(Quoted(text) +
                   " is neither a file nor a workload such as pod/NAME or deployment/NAME; "
                   "give a namespace with -n");
}

bool NamesFile(const std::string& target) {
  std::error_code unreadable;
  return target == "-" || std::filesystem::exists(target, unreadable) || target.ends_with(".yaml") ||
         target.ends_with(".yml") || target.ends_with(".json");
}

Workload FromFile(const ExplainOptions& options) {
  const std::optional<Reference> wanted =
      options.target.empty() ? std::nullopt : std::optional(ParseReference(options.target));
  const bool any_kind = options.target.find('/') == std::string::npos;
  std::vector<Workload> found;
  std::vector<std::string> names;
  ForEachObjectIn({options.file}, [&](Kind kind, Value object, const std::string& /*file*/) {
    if (!IsWorkload(kind)) return;
    Workload workload = options.author.Decode(kind, object);
    names.push_back(Printable(absl::AsciiStrToLower(workload.kind) + "/" + workload.pod.name));
    const bool matches = !wanted || (wanted->name == workload.pod.name && (any_kind || wanted->kind == kind) &&
                                     (options.author.ns.empty() || options.author.ns == workload.pod.ns));
    if (matches) found.push_back(std::move(workload));
  });
  if (found.size() == 1) return found.front();
  const std::string file = DisplayName(options.file);
  if (names.empty()) throw InputError(file + ": no pod or workload in it");
  if (wanted && !found.empty()) {
    throw InputError(
        fmt::format("{}: several workloads are named {}; give the kind, as in {}/{}, or a namespace with -n", file,
                    Quoted(wanted->name), absl::AsciiStrToLower(found.front().kind), Printable(wanted->name)));
  }
  throw InputError(fmt::format("{}: {}; name one of {}, as in: plimsoll explain -f FILE {}", file,
                               found.empty() ? "no " + Quoted(options.target) + " in it" : "several workloads",
                               Listed(names), names.front()));
}

Workload FromCluster(const Snapshot& snapshot, const Reference& wanted, const std::string& ns) {
  if (std::optional<Workload> workload = FindWorkload(snapshot, wanted.kind, ns, wanted.name)) return *workload;
  const KindInfo& info = Info(wanted.kind);
  if (IsUnreadable(snapshot, wanted.kind)) {
    throw InputError(fmt::format("cannot list {} ({}); try: kubectl get {} {} -o yaml | plimsoll explain -",
                                 info.plural, Name(snapshot.SourceOf(wanted.kind)), info.plural,
                                 Printable(wanted.name)));
  }
  const bool may_be_offspring = wanted.kind == Kind::kReplicaSet || wanted.kind == Kind::kJob;
  throw InputError(fmt::format("no unfinished {} {} in namespace {}{}", info.name, Quoted(wanted.name), Quoted(ns),
                               may_be_offspring ? "; if a Deployment or CronJob made it, name that" : ""));
}

Colour ColourOf(Verdict verdict) {
  constexpr std::array kColours = {Colour::kGreen, Colour::kGreen, Colour::kRed, Colour::kYellow};
  return kColours.at(static_cast<size_t>(verdict));
}

void PrintHead(const Explanation& explanation) {
  const Decision& decision = explanation.decision;
  fmt::print("{} {}/{}: {}, verdict {}\n", explanation.kind, Printable(explanation.ns), Printable(explanation.name),
             decision.Allowed() ? Paint("allowed", Colour::kGreen) : Paint("denied", Colour::kRed),
             Paint(Name(decision.verdict), ColourOf(decision.verdict)));
  if (!explanation.running_on.empty()) {
    fmt::print("It runs on node {}; this is about a replacement for it.\n", Printable(explanation.running_on));
  }
  std::vector<std::string> needs;
  explanation.requests.ForEach([&](std::string_view resource, int64_t amount) {
    if (resource == kPods) return;
    const int64_t sidecars = explanation.sidecars.Get(resource);
    const std::string share =
        sidecars > 0 ? fmt::format(" ({} for sidecars)", FormatAmount(resource, sidecars, Round::kUp)) : "";
    needs.push_back(fmt::format("{} {}{}", FormatAmount(resource, amount, Round::kUp), resource, share));
  });
  fmt::print("{} needs {}.\n", explanation.replicas > 1 ? fmt::format("Each of {} pods", explanation.replicas) : "It",
             needs.empty() ? "only a pod slot" : Printable(Listed(needs)));
  for (const Finding& finding : decision.findings) {
    PrintHanging(fmt::format("  {:8}", Name(finding.action)), 10, finding.Text());
  }
}

void PrintPools(const std::vector<PoolExplanation>& pools) {
  if (pools.empty()) return;
  TextTable table({"POOL", "VERDICT", "INSTANCE", "POD COST>", "WHY"});
  for (const PoolExplanation& row : pools) {
    table.Add({row.pool,
               {Name(row.verdict), ColourOf(row.verdict)},
               row.instance_type,
               row.node_price > 0 ? FormatHourly(row.hourly_cost) : "-",
               row.reasons.empty() ? "" : row.reasons.front()});
    for (size_t i = 1; i < row.reasons.size(); ++i) table.Add({"", "", "", "", row.reasons[i]});
    for (const PodEdit& edit : row.fix) {
      table.Add({"", "", "", "", {(&edit == row.fix.data() ? "fix: " : "and: ") + Describe(edit), Colour::kYellow}});
    }
  }
  fmt::print("\n");
  table.Print();
  const PoolExplanation& best = pools.front();
  if (best.fix.empty()) return;
  fmt::print("\n");
  PrintHanging("", 2, fmt::format("Smallest fix, for pool {}: {}", Quoted(best.pool), DescribeFix(best.fix)));
}

int Explain(ExplainOptions options) {
  if (options.file.empty() && options.target.empty()) throw InputError("name a file, a pod or a workload (KIND/NAME)");
  if (options.file.empty() && NamesFile(options.target)) options.file = std::exchange(options.target, "");
  std::shared_ptr<const Snapshot> snapshot;
  Workload workload;
  if (options.file.empty()) {
    const Reference wanted = ParseReference(options.target);
    snapshot = options.inputs.Load({wanted.kind, Kind::kNodeClaim, Kind::kEvent});
    workload = FromCluster(*snapshot, wanted, options.author.Namespace());
  } else {
    workload = FromFile(options);
    snapshot = options.inputs.Load({Kind::kNodeClaim, Kind::kEvent});
  }
  const Explanation explanation = ExplainWorkload(*snapshot, std::move(workload), {options.author.user, Now()});
  if (options.format == "json") {
    Json report = ToJson(explanation);
    report["missing"] = UnreadableKinds(*snapshot);
    PrintJson(report);
  } else {
    PrintHead(explanation);
    PrintPools(explanation.pools);
    PrintIfPartial(*snapshot);
  }
  return explanation.decision.Allowed() ? kExitClean : kExitFindings;
}

}  // namespace

Command ExplainCommand() {
  const auto options = std::make_shared<ExplainOptions>();
  return {"explain", "Show why one pod or workload fits or not, pool by pool",
          Flags{{"target", "FILE|[KIND/]NAME", &options->target,
                 "A manifest, - for standard input, or an object in the cluster"},
                {"-f,--file", "PATH", &options->file, "Look for the object in these manifests, not in the cluster"},
                OutputFlag(options->format)} +
              options->author.Describe() + options->inputs.Describe(),
          [options] { return Explain(*options); }};
}

}  // namespace plimsoll
