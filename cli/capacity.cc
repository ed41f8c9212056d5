#include <absl/time/time.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "analyzers/capacity_json.h"
#include "analyzers/coverage.h"
#include "cli/capacity_output.h"
#include "cli/output.h"
#include "cli/page.h"
#include "cli/serve.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "kube/list.h"
#include "kube/pod_usage.h"
#include "kube/watcher.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

struct CapacityOptions {
  Inputs inputs;
  std::string selector;
  std::string format;
  std::string table = "tenants";
  bool show_labels = false;
  std::string at;
  bool serve = false;
  std::string listen = "127.0.0.1:8090";
  std::string certificate;
  std::string key;
};

// Zero for now.
UnixSeconds MetricTime(const CapacityOptions& options, const Snapshot& snapshot) {
  if (options.at.empty()) return RecordedAt(options.inputs, snapshot);
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, options.at, &time, nullptr) || time <= absl::UnixEpoch()) {
    throw InputError("--at needs a time such as 2026-01-31T12:00:00Z, not " + Quoted(options.at));
  }
  return absl::ToUnixSeconds(time);
}

std::shared_ptr<const Snapshot> Read(const Inputs& inputs) {
  Store store(inputs.LoadPolicy(), inputs.LoadCatalogs());
  inputs.Fill(store, {Kind::kResourceQuota, Kind::kNodeMetrics, Kind::kNodeMetric, Kind::kNodeTopology});
  if (inputs.IsLive() && NeedsPodUsage(*store.Publish())) {
    Client client(inputs.Connect());
    const Listing listing =
        ListAll(client, Kind::kPodMetrics, [&](Value item) { PutFromFile(store, Kind::kPodMetrics, item); });
    if (!listing.problem.empty()) fmt::print(stderr, "plimsoll: going on without PodMetrics: {}\n", listing.problem);
  }
  return store.Publish();
}

int Report(const CapacityOptions& options, const Selector& selector) {
  const std::shared_ptr<const Snapshot> snapshot = Read(options.inputs);
  const UnixSeconds at = MetricTime(options, *snapshot);
  const CapacityReport report = ReportCapacity(*snapshot, selector, at != 0 ? at : Now());
  if (options.format == "json") {
    Json json = SummaryJson(report);
    json["missing"] = UnreadableKinds(*snapshot);
    Json& nodes = json["nodes"] = Json::array();
    for (const NodeRow& row : report.nodes) nodes.push_back(NodeJson(row, true));
    PrintJson(json);
  } else if (options.format == "csv") {
    fmt::print("{}", CapacityCsv(report, options.table));
    if (const std::string notice = PartialNotice(*snapshot); !notice.empty()) fmt::print(stderr, "{}\n", notice);
  } else {
    PrintCapacity(report, options.show_labels);
    PrintIfPartial(*snapshot);
  }
  return kExitClean;
}

int ServePage(const CapacityOptions& options) {
  if (options.certificate.empty() != options.key.empty()) throw InputError("--tls-cert and --tls-key go together");
  BlockStopSignals();
  const Inputs& inputs = options.inputs;
  Cache cache(inputs.LoadPolicy(), inputs.LoadCatalogs(), inputs.IsLive());
  const std::shared_ptr<Credentials> credentials = inputs.IsLive() ? inputs.Connect() : nullptr;
  std::optional<Watcher> watcher;
  std::jthread pod_usage;
  if (credentials) {
    watcher.emplace(credentials, cache, WatchOptions{KindsWith(PageKinds())});
    pod_usage = PollPodUsage(credentials, cache, NeedsPodUsage);
  } else {
    cache.EditQuietly([&](Store& store) { inputs.Fill(store, {}); });
    cache.PublishNow();
  }
  TlsIdentity tls;
  if (!options.key.empty()) tls.Load({ReadFile(options.certificate), ReadFile(options.key)}, "");
  const Page page(options.listen, {cache, credentials, options.key.empty() ? nullptr : &tls, nullptr,
                                   MetricTime(options, *cache.Current())});
  fmt::print("The capacity page is at {}{} (Ctrl-C stops it)\n", page.Url(),
             options.selector.empty() ? "" : "?selector=" + EscapeQuery(options.selector));
  std::fflush(stdout);
  WaitForStopSignal();
  return kExitClean;
}

}  // namespace

Command CapacityCommand() {
  const auto options = std::make_shared<CapacityOptions>();
  return {
      "capacity", "Show tenants, quotas and pools against the cluster's capacity",
      Flags{{"-l,--selector", "LABELS", &options->selector, "Count only the nodes with these labels: a=b,c!=d"},
            OutputFlag(options->format, {"text", "json", "csv"}),
            {"--table",
             "NAME",
             &options->table,
             "Which table -o csv prints",
             {"tenants", "nodes", "pools", "overcommit"}},
            {"--show-labels", "", &options->show_labels, "Print all of each worker's labels"},
            {"--at", "TIME", &options->at, "Judge the age of metrics at this time, for a dump (default: now)"},
            {"--serve", "", &options->serve, "Serve the web page instead of printing"},
            {"--listen", "HOST:PORT", &options->listen, "The page's address; off loopback it needs TLS and a token"},
            {"--tls-cert", "FILE", &options->certificate, "The page's certificate chain, off loopback"},
            {"--tls-key", "FILE", &options->key, "Its key"}} +
          options->inputs.Describe(),
      [options] {
        const Selector selector = ParseLabelSelector(options->selector);
        return options->serve ? ServePage(*options) : Report(*options, selector);
      }};
}

}  // namespace plimsoll
