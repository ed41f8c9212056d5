#include "server/publisher.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "kube/clock.h"
#include "kube/log.h"

namespace plimsoll {
namespace {

using nlohmann::json;

constexpr std::chrono::seconds kSweepPeriod{2};
constexpr int kTimeoutSeconds = 4;  // Under the gap between losing the lease and a rival taking it.
constexpr int kFailuresPerSweep = 10;
constexpr int64_t kWaitForMetricsSeconds = 60;

// Metrics that have yet to load look missing, and would reset every node. A metrics API that is down never loads.
bool IsReady(const Snapshot& snapshot, int64_t uptime) {
  const bool loading = snapshot.SourceOf(Kind::kNodeMetric) == Source::kLoading ||
                       snapshot.SourceOf(Kind::kNodeMetrics) == Source::kLoading;
  return snapshot.SourceOf(Kind::kNode) == Source::kCurrent && (!loading || uptime > kWaitForMetricsSeconds);
}

std::string PathOf(Kind kind, const std::string& name) { return Info(kind).Path() + "/" + EscapeQuery(name); }

Resources OfferIn(const NodeReclaim& reclaim, const std::string& zone) {
  const auto found = std::ranges::find(reclaim.zones, zone, &Reclaim::zone);
  return found == reclaim.zones.end() ? Resources() : found->Offer();
}

void SetZoneResources(json& resources, const Resources& offer) {
  for (const std::string_view name : kReclaimedResources) {
    const std::string amount = std::to_string(offer.Get(name));
    const json entry = {{"name", name}, {"capacity", amount}, {"allocatable", amount}, {"available", amount}};
    const auto old = std::find_if(resources.begin(), resources.end(),
                                  [&](const json& each) { return each.value("name", "") == name; });
    if (old == resources.end()) {
      resources.push_back(entry);
    } else {
      *old = entry;
    }
  }
}

}  // namespace

OvercommitPublisher::OvercommitPublisher(const std::shared_ptr<Credentials>& credentials, const Cache& cache,
                                         const std::string& lease_namespace)
    : cache_(cache),
      client_(credentials),
      lease_(credentials, lease_namespace, "plimsoll-overcommit"),
      started_(Now()),
      thread_([this](const std::stop_token& stop) {
        while (Sleep(stop, kSweepPeriod)) Sweep(stop);
      }) {}

void OvercommitPublisher::Sweep(const std::stop_token& stop) {
  if (!lease_.Held()) return history_.clear();
  const std::shared_ptr<const Snapshot> snapshot = cache_.Current();
  if (!IsReady(*snapshot, Now() - started_)) return;
  std::erase_if(history_, [&](const auto& each) { return snapshot->nodes.Find(each.first) == nullptr; });
  const Overcommit& settings = snapshot->policy->overcommit;
  const bool knows_pods = snapshot->SourceOf(Kind::kPod) == Source::kCurrent;
  int failures = 0;
  snapshot->nodes.ForEach([&](const NodeState& state) {
    if (stop.stop_requested() || !lease_.Held() || failures >= kFailuresPerSweep) return;
    const NodeReclaim reclaim = ReclaimOf(*snapshot, state, Now());
    if (reclaim.Valid() && !knows_pods) return;  // A reset needs no pods, but an offer would be too large.
    History& history = history_.try_emplace(state.node->name, History{Now()}).first->second;
    if (!PublishStatus(settings, *state.node, reclaim, history)) ++failures;
    const NodeTopology* topology = snapshot->topologies.Find(state.node->name);
    if (topology != nullptr && lease_.Held() && !PublishZones(settings, *topology, reclaim, history)) ++failures;
  });
}

bool OvercommitPublisher::PublishStatus(const Overcommit& settings, const Node& node, const NodeReclaim& reclaim,
                                        History& history) {
  const Resources offer = reclaim.whole.Offer();
  const Resources published = ReclaimedPart(node.allocatable);
  const bool due = reclaim.Valid() ? IsDueForRewrite(settings, published, offer,
                                                     Now() - std::max(history.status, history.first_seen))
                                   : history.status != 0 || published != Resources();
  if (!due) return true;
  json amounts;
  for (const std::string_view name : kReclaimedResources) {
    amounts[std::string(name)] = reclaim.Valid() ? json(std::to_string(offer.Get(name))) : json();
  }
  const json patch = {{"status", {{"capacity", amounts}, {"allocatable", amounts}}}};
  const ApiResponse response = client_.Send({.method = "PATCH",
                                             .path = PathOf(Kind::kNode, node.name) + "/status",
                                             .body = patch.dump(),
                                             .content_type = "application/merge-patch+json",
                                             .timeout_seconds = kTimeoutSeconds});
  if (response.Ok()) history.status = reclaim.Valid() ? Now() : 0;
  return Count(response, node.name);
}

bool OvercommitPublisher::PublishZones(const Overcommit& settings, const NodeTopology& topology,
                                       const NodeReclaim& reclaim, History& history) {
  const int64_t age = reclaim.Valid() ? Now() - std::max(history.zones, history.first_seen) : settings.refresh_seconds;
  const auto is_due = [&](const NodeTopology::Zone& zone) {
    return IsDueForRewrite(settings, zone.allocatable, OfferIn(reclaim, zone.name), age);
  };
  if (std::ranges::none_of(topology.zones, is_due)) return true;
  // A patch replaces a custom resource's lists whole, so read, edit and write; a conflict waits for the next sweep.
  const std::string path = PathOf(Kind::kNodeTopology, topology.name);
  ApiResponse response = client_.Send({.path = path, .timeout_seconds = kTimeoutSeconds});
  if (!response.Ok()) return Count(response, topology.name);
  try {
    json object = json::parse(response.body);
    for (json& zone : object["zones"]) {
      if (zone.value("type", "") == "Node") {
        SetZoneResources(zone["resources"], OfferIn(reclaim, zone.value("name", "")));
      }
    }
    response = client_.Send({.method = "PUT", .path = path, .body = object.dump(), .timeout_seconds = kTimeoutSeconds});
  } catch (const json::exception& error) {
    response = {.failure = error.what()};
  }
  if (response.Ok()) history.zones = Now();
  return Count(response, topology.name);
}

bool OvercommitPublisher::Count(const ApiResponse& response, const std::string& node) {
  if (response.Ok()) ++writes_;
  if (response.Ok() || response.status == 404 || response.status == 409) return true;
  ++failures_;
  Log(Level::kWarning, "cannot publish reclaimable resources", {{"node", node}, {"error", response.Problem()}});
  return false;
}

void OvercommitPublisher::Collect(std::vector<Sample>& samples) const {
  samples.push_back({"plimsoll_overcommit_leader",
                     "Whether this replica publishes batch and mid resources.",
                     {},
                     lease_.Held() ? 1.0 : 0.0});
  const char* help = "Writes of batch and mid resources to nodes and zone lists.";
  samples.push_back({"plimsoll_overcommit_writes_total", help, {{"result", "ok"}}, static_cast<double>(writes_)});
  samples.push_back({"plimsoll_overcommit_writes_total", help, {{"result", "failed"}}, static_cast<double>(failures_)});
}

}  // namespace plimsoll
