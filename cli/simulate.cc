#include <absl/strings/match.h>
#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "analyzers/coverage.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/trace.h"
#include "codec/pod.h"
#include "extender/simulation/replay.h"
#include "kube/files.h"
#include "model/error.h"
#include "model/text.h"
#include "webhook/admission.h"

namespace plimsoll {
namespace {

constexpr size_t kMostPods = 1'000'000;

struct SimulateOptions {
  Inputs inputs;
  std::vector<std::string> workload;
  std::string nodes;
  int64_t every = 1;
  int64_t runs = 3;
  int64_t seed = 1;
  std::string scenario = "both";
  std::string format;
};

struct Row {
  Scenario scenario;
  Strategy strategy;
  Outcome sum;
};

// Silent for the first two seconds, then a line every two.
class Progress {
 public:
  explicit Progress(size_t total) : total_(total) {}

  void Tick() {
    if (++done_ % 256 != 0 || Clock::now() - last_ < std::chrono::seconds(2)) return;
    last_ = Clock::now();
    fmt::print(stderr, "simulating: {}%\n", 100 * done_ / total_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  size_t total_;
  size_t done_ = 0;
  Clock::time_point last_ = Clock::now();
};

std::shared_ptr<const Snapshot> LoadCluster(const SimulateOptions& options) {
  if (options.nodes.empty()) return options.inputs.Load();
  Store store(options.inputs.LoadPolicy(), options.inputs.LoadCatalogs());
  std::vector<Node> nodes = ReadTraceNodes(options.nodes);
  for (size_t i = 0; i < nodes.size(); i += options.every) store.Put(Kind::kNode, std::move(nodes[i]));
  return store.Publish();
}

std::vector<Pod> LoadWorkload(const SimulateOptions& options, const Snapshot& cluster) {
  std::vector<Pod> pods;
  for (const std::string& path : options.workload) {
    if (absl::EndsWithIgnoreCase(path, ".csv")) {
      for (Pod& pod : ReadTracePods(path)) pods.push_back(std::move(pod));
      continue;
    }
    ForEachObjectIn({path}, [&](Kind kind, Value object, const std::string& /*file*/) {
      if (!IsWorkload(kind) || kind == Kind::kDaemonSet) return;
      const Workload workload = DecodeWorkload(kind, object);
      if (pods.size() + workload.replicas > kMostPods) {
        object.Fail(fmt::format("the workload has more than {} pods", kMostPods));
      }
      const Admission admission = Admit(cluster, workload, {});
      if (admission.decision.Allowed()) {
        pods.insert(pods.end(), workload.replicas, admission.mutated.pod);
      } else {
        fmt::print(stderr, "plimsoll: leaving out {} {}, which admission denies\n", workload.kind,
                   Quoted(workload.pod.name));
      }
    });
  }
  return pods;
}

std::vector<Row> RunAll(const SimulateOptions& options, const Replay& replay) {
  std::vector<std::pair<Scenario, std::vector<Step>>> schedules;
  size_t steps = 0;
  for (const Scenario scenario : {Scenario::kFill, Scenario::kChurn}) {
    if (options.scenario != "both" && options.scenario != Name(scenario)) continue;
    for (int64_t run = 0; run < options.runs; ++run) {
      steps += schedules.emplace_back(scenario, replay.Schedule(scenario, options.seed + run)).second.size();
    }
  }
  Progress progress(steps * kStrategies.size());
  std::vector<Row> rows;
  for (size_t first = 0; first < schedules.size(); first += options.runs) {
    for (const Strategy strategy : kStrategies) {
      Outcome& sum = rows.emplace_back(Row{schedules[first].first, strategy}).sum;
      for (int64_t run = 0; run < options.runs; ++run) {
        const Outcome outcome =
            replay.Run(strategy, schedules[first + run].second, options.seed + run, [&] { progress.Tick(); });
        for (const auto field :
             {&Outcome::demand, &Outcome::unplaced, &Outcome::idle, &Outcome::refused_pods, &Outcome::refused_eight}) {
          sum.*field += outcome.*field;
        }
      }
    }
  }
  return rows;
}

void PrintAsJson(const Snapshot& cluster, int64_t free_devices, int64_t runs, const std::vector<Row>& rows) {
  Json results = Json::array();
  for (const auto& [scenario, strategy, sum] : rows) {
    results.push_back({{"scenario", Name(scenario)},
                       {"policy", Name(strategy)},
                       {"demandGpus", sum.demand},
                       {"unplacedGpus", sum.unplaced},
                       {"idleGpus", sum.idle},
                       {"refusedPods", sum.refused_pods},
                       {"refusedEightGpuJobs", sum.refused_eight}});
  }
  PrintJson({{"nodes", cluster.nodes.size()},
             {"freeGpus", free_devices},
             {"runs", runs},
             {"results", results},
             {"missing", UnreadableKinds(cluster)}});
}

void PrintAsText(const Snapshot& cluster, int64_t free_devices, int64_t runs, const std::vector<Row>& rows) {
  fmt::print("{} with {} free GPUs. Sums over {}.\n\n", Counted(cluster.nodes.size(), "node"), free_devices,
             Counted(runs, "run"));
  TextTable table(
      {"SCENARIO", "POLICY", "GPUS ASKED>", "UNPLACED>", "IDLE AT END>", "PODS REFUSED>", "8-GPU JOBS REFUSED>"});
  for (const auto& [scenario, strategy, sum] : rows) {
    table.Add({scenario == Scenario::kFill ? "fill to 100%" : "churn at 90%", Name(strategy),
               std::to_string(sum.demand), std::to_string(sum.unplaced), std::to_string(sum.idle),
               std::to_string(sum.refused_pods), std::to_string(sum.refused_eight)});
  }
  table.Print();
  PrintIfPartial(cluster);
}

int Simulate(const SimulateOptions& options) {
  if (options.runs < 1 || options.runs > 1000) throw InputError("--runs must be from 1 to 1000");
  if (options.every < 1 || (options.every > 1 && options.nodes.empty())) {
    throw InputError("--every takes a positive number, and needs --nodes");
  }
  if (options.seed < 0 || options.seed > 1'000'000'000) throw InputError("--seed must be from 0 to 1000000000");
  const std::shared_ptr<const Snapshot> cluster = LoadCluster(options);
  const Replay replay(*cluster, LoadWorkload(options, *cluster));
  const std::vector<Row> rows = RunAll(options, replay);
  (options.format == "json" ? PrintAsJson : PrintAsText)(*cluster, replay.free_devices(), options.runs, rows);
  return kExitClean;
}

}  // namespace

Command SimulateCommand() {
  const auto options = std::make_shared<SimulateOptions>();
  return {"simulate", "Replay a workload on a cluster under several scoring policies",
          Flags{Required({"workload", "PATH", &options->workload,
                          "Manifests, folders of them, or a trace's pod list (.csv)"}),
                {"--nodes", "FILE", &options->nodes, "A trace's node list (CSV), in place of a cluster"},
                {"--every", "N", &options->every, "Take every Nth node of that list"},
                {"--scenario",
                 "NAME",
                 &options->scenario,
                 "Fill to 100% of GPUs, churn at 90%, or both",
                 {"both", "fill", "churn"}},
                {"--runs", "N", &options->runs, "Runs to sum over, each in another order"},
                {"--seed", "N", &options->seed, "The seed of the first run"},
                OutputFlag(options->format)} +
              options->inputs.Describe(),
          [options] { return Simulate(*options); }};
}

}  // namespace plimsoll
