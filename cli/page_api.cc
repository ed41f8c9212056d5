#include <absl/strings/str_split.h>
#include <curl/curl.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "analyzers/capacity_json.h"
#include "cli/capacity_output.h"
#include "cli/output.h"
#include "cli/page.h"
#include "codec/documents.h"
#include "codec/object.h"
#include "codec/pod.h"
#include "kube/clock.h"
#include "kube/watcher.h"
#include "model/error.h"
#include "model/text.h"
#include "webhook/analysis.h"
#include "webhook/explanation.h"

namespace plimsoll {
namespace {

constexpr size_t kMostExplained = 20;

std::string Parameter(const HttpRequest& request, const std::string& name) {
  for (std::string pair : std::vector<std::string>(absl::StrSplit(request.query, '&'))) {
    if (!pair.starts_with(name + "=")) continue;
    std::ranges::replace(pair, '+', ' ');
    int size = 0;
    const std::unique_ptr<char, decltype(&curl_free)> value(
        curl_easy_unescape(nullptr, pair.c_str() + name.size() + 1, 0, &size), curl_free);
    return {value.get(), static_cast<size_t>(size)};
  }
  return {};
}

Json StatusJson(const Snapshot& snapshot) {
  Json status = {{"live", snapshot.watched},
                 {"loaded", IsLoaded(snapshot) && snapshot.SourceOf(Kind::kResourceQuota) != Source::kLoading},
                 {"stale", Json::array()},
                 {"forbidden", Json::array()}};
  for (const KindInfo& info : AllKinds()) {
    const Source source = snapshot.SourceOf(info.kind);
    if (source == Source::kStale) status["stale"].push_back(info.name);
    if (source == Source::kForbidden) status["forbidden"].push_back(info.name);
  }
  return status;
}

// Nodes repeat most of their labels, so each is sent once, with how many nodes carry it, and then by its position.
class LabelIndex {
 public:
  std::vector<size_t> Add(const Labels& labels) {
    std::vector<size_t> positions;
    for (const auto& [key, value] : labels.Entries()) {
      scratch_.assign(key).append("=").append(value);
      const auto [entry, is_new] = positions_.try_emplace(scratch_, counts_.size());
      if (is_new) counts_.emplace_back(scratch_, 0);
      ++counts_[entry->second].second;
      positions.push_back(entry->second);
    }
    return positions;
  }

  const std::vector<std::pair<std::string, size_t>>& counts() const { return counts_; }

 private:
  std::string scratch_;
  std::unordered_map<std::string, size_t> positions_;
  std::vector<std::pair<std::string, size_t>> counts_;
};

std::string CapacityBody(const Snapshot& snapshot, const CapacityReport& report) {
  LabelIndex index;
  std::string body = R"({"nodes":[)";
  for (const NodeRow& row : report.nodes) {
    Json node = NodeJson(row, false);
    node["labels"] = index.Add(row.state->node->labels);
    body.append(&row == report.nodes.data() ? "" : ",").append(CompactJson(node));
  }
  Json rest = SummaryJson(report);
  rest["resources"] = ReportedResources(report);
  rest["labels"] = index.counts();
  rest["status"] = StatusJson(snapshot);
  // The nodes are written one at a time. The rest joins them, less its "{".
  return body.append("],").append(CompactJson(rest), 1);
}

// The picker offers the labels of every node, whatever is selected now.
Json AllLabels(const Snapshot& snapshot) {
  LabelIndex index;
  snapshot.nodes.ForEach([&](const NodeState& state) { index.Add(state.node->labels); });
  return index.counts();
}

HttpResponse NodeDetails(const Snapshot& snapshot, const std::string& name, UnixSeconds at) {
  const NodeState* state = snapshot.nodes.Find(name);
  if (state == nullptr) return HttpResponse::Text(404, "there is no node " + Quoted(name));
  return {.body = CompactJson(NodeJson(DescribeNode(snapshot, *state, at), true))};
}

Json DenialsJson(const Audit* audit) {
  if (audit == nullptr) return {{"denials", nullptr}};
  Json denials = Json::array();
  for (const Denial& denial : audit->RecentDenials()) {
    denials.push_back({{"at", denial.at},
                       {"kind", denial.kind},
                       {"namespace", denial.ns},
                       {"name", denial.name},
                       {"rule", denial.finding.rule},
                       {"message", denial.finding.message},
                       {"fix", denial.finding.fix}});
  }
  return {{"denials", std::move(denials)}};
}

Json ExplainJson(const Snapshot& snapshot, const std::string& manifests) {
  std::vector<Workload> workloads;
  ForEachDocument(manifests, "manifest", [&](Value document) {
    ForEachObject(document, [&](Kind kind, Value object) {
      if (!IsWorkload(kind)) return;
      if (workloads.size() == kMostExplained) throw InputError("paste at most " + Counted(kMostExplained, "workload"));
      workloads.push_back(DecodeWorkload(kind, object));
    });
  });
  if (workloads.empty()) throw InputError("the manifest has no pod, and no controller of pods");
  Json results = Json::array();
  for (const Workload& workload : workloads) {
    results.push_back(ToJson(ExplainWorkload(snapshot, workload, {.now = Now()})));
  }
  return {{"results", std::move(results)}};
}

Json FindingsJson(const Snapshot& snapshot) {
  std::vector<Observation> findings = AnalyzeCluster(snapshot, {.now = Now(), .every_instance_type = false});
  std::erase_if(findings, [](const Observation& each) { return each.severity == Severity::kOk; });
  return ToJson(findings);
}

}  // namespace

HttpResponse AnswerApi(const PageSources& sources, const HttpRequest& request) {
  const std::shared_ptr<const Snapshot> current = sources.cache.Current();
  const Snapshot& snapshot = *current;
  const UnixSeconds at = sources.at != 0 ? sources.at : Now();
  const auto report = [&] { return ReportCapacity(snapshot, ParseLabelSelector(Parameter(request, "selector")), at); };
  if (request.path == "/api/capacity") return {.body = CapacityBody(snapshot, report())};
  if (request.path == "/api/labels") return {.body = CompactJson(AllLabels(snapshot))};
  if (request.path == "/api/node") return NodeDetails(snapshot, Parameter(request, "name"), at);
  if (request.path == "/api/findings") return {.body = CompactJson(FindingsJson(snapshot))};
  if (request.path == "/api/explain") return {.body = CompactJson(ExplainJson(snapshot, request.body))};
  if (request.path == "/api/denials") return {.body = CompactJson(DenialsJson(sources.audit))};
  if (request.path == "/api/export") {
    return {200, CapacityCsv(report(), Parameter(request, "table")), "text/csv; charset=utf-8"};
  }
  return HttpResponse::Text(404, "there is no such page");
}

}  // namespace plimsoll
