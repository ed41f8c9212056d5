// Use against each pool's limits, the whole nodes that it can still launch, and its nodes against the expected count.
#include <fmt/core.h>

#include <limits>

#include "analyzers/checks.h"
#include "analyzers/headroom.h"
#include "cluster/pool_load.h"
#include "model/text.h"

namespace plimsoll {
namespace {

void NoteLoad(const Survey& survey, const SurveyedPool& pool, Observation& seen) {
  const PoolLoad load = LoadOf(survey.snapshot, pool.name);
  if (load.resource.empty()) return seen.Note(Severity::kOk, "It has no nodes.");
  const bool has_status = load.against_limits && pool.node_pool->in_use;
  const Kind basis = load.against_limits ? Kind::kNode : Kind::kPod;
  if (!has_status && IsUnreadable(survey.snapshot, basis)) {
    return seen.Note(Severity::kInfo, fmt::format("Its use is unknown without {}.", Info(basis).plural));
  }

  uint64_t tiers = 0;
  for (size_t i = 0; i < survey.policy.tiers.size(); ++i) {
    if (ServesTier(pool, survey.policy.tiers[i])) tiers |= uint64_t{1} << i;
  }
  const Thresholds& thresholds = ThresholdsFor(survey.policy, pool.name, tiers);
  Severity severity = load.percent >= thresholds.warning ? Severity::kWarning : Severity::kOk;
  if (load.percent >= thresholds.critical) severity = Severity::kCritical;
  std::string_view remedy = load.against_limits ? "Raise spec.limits, or move work elsewhere." : "Add nodes.";
  // A NodePool with no limits grows as it fills, so full nodes are only good packing.
  const bool grows = pool.node_pool != nullptr && !pool.node_pool->replicas && !load.against_limits;
  if (grows) severity = Severity::kOk;
  if (severity == Severity::kOk) remedy = {};
  seen.Note(severity,
            fmt::format("{} is at {:.0f}% of {} ({} of {}).", load.resource, load.percent,
                        load.against_limits ? "its limit" : "what its nodes offer",
                        FormatAmount(load.resource, load.used), FormatAmount(load.resource, load.limit)),
            remedy);
  seen.Set("percent", Tidy(load.percent));
  seen.Set("resource", load.resource);
  seen.SetAmount("used", load.resource, load.used);
  seen.SetAmount("limit", load.resource, load.limit);
  seen.Set("warningPercent", thresholds.warning);
  seen.Set("criticalPercent", thresholds.critical);
}

void NoteHeadroom(const Survey& survey, const SurveyedPool& pool, Observation& seen) {
  if (pool.launchable == nullptr || pool.launchable->shapes().empty()) return;
  if (pool.node_pool != nullptr && pool.node_pool->replicas) return;
  constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();
  std::pair<int64_t, const Shape*> most = {-1, nullptr};
  std::pair<int64_t, const Shape*> fewest = {kUnlimited, nullptr};
  for (const Shape& shape : pool.launchable->shapes()) {
    const int64_t nodes = NodesStillLaunchable(survey.snapshot, shape).value_or(kUnlimited);
    if (nodes > most.first) most = {nodes, &shape};
    if (nodes <= fewest.first) fewest = {nodes, &shape};
  }
  if (fewest.first == kUnlimited) return seen.Note(Severity::kOk, "Nothing limits its growth.");
  seen.Set("launchableLargestNodes", fewest.first);
  const std::string largest = fmt::format("{} x {}", fewest.first, TypeOrName(*fewest.second));
  if (most.first == kUnlimited) return seen.Note(Severity::kOk, fmt::format("Its limits still allow {}.", largest));
  seen.Set("launchableNodes", most.first);
  if (most.first == 0) {
    seen.Note(Severity::kWarning, fmt::format("No whole node can be launched, not even {}.", TypeOrName(*most.second)),
              pool.node_pool != nullptr ? "Raise spec.limits, or move work elsewhere." : "Add nodes.");
  } else if (most.first == fewest.first) {
    seen.Note(Severity::kOk, fmt::format("It can still launch {}.", largest));
  } else {
    seen.Note(fewest.first == 0 ? Severity::kInfo : Severity::kOk,
              fmt::format("It can still launch {} x {}, or {}.", most.first, TypeOrName(*most.second), largest));
  }
}

void NoteNodeCount(const Survey& survey, const SurveyedPool& pool, Observation& seen) {
  if (IsUnreadable(survey.snapshot, Kind::kNode)) return;
  int64_t active = 0;
  pool.ForEachNode([&](const Node& node) { active += node.ready && !node.deleting ? 1 : 0; });
  seen.Set("activeNodes", active);
  const PoolPolicy* settings = survey.policy.FindPool(pool.name);
  const bool declared = settings != nullptr && settings->expected_nodes;
  if (!declared && (pool.node_pool == nullptr || !pool.node_pool->replicas)) return;
  const int64_t expected = declared ? *settings->expected_nodes : *pool.node_pool->replicas;
  seen.Set("expectedNodes", expected);
  seen.Note(active == expected ? Severity::kOk : Severity::kWarning,
            fmt::format("It has {}, and should have {}.", Counted(active, "active node"), expected));
}

}  // namespace

void AnalyzeCapacityUtilization(const Survey& survey, const Observer& report) {
  for (const SurveyedPool& pool : survey.pools) {
    Observation seen = pool.Blank();
    NoteLoad(survey, pool, seen);
    NoteHeadroom(survey, pool, seen);
    NoteNodeCount(survey, pool, seen);
    report(std::move(seen));
  }
}

}  // namespace plimsoll
