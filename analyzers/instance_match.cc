#include "analyzers/instance_match.h"

#include <fmt/core.h>

#include <algorithm>

#include "analyzers/checks.h"
#include "cluster/node_pool_shapes.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr size_t kMostRequirements = 100;  // Karpenter's own limit.

// Drops each requirement that the pool stays empty without, which leaves a conflict with nothing to spare.
std::vector<std::string> FindConflict(const Snapshot& snapshot, NodePool pool) {
  Requirements& kept = pool.nodes.requirements;
  for (size_t i = kept.size() <= kMostRequirements ? kept.size() : 0; i-- > 0;) {
    NodePool without = pool;
    without.nodes.requirements.erase(without.nodes.requirements.begin() + static_cast<ptrdiff_t>(i));
    if (BuildNodePool(snapshot, without, {})->shapes().empty()) kept = std::move(without.nodes.requirements);
  }
  std::vector<std::string> conflict;
  for (const Requirement& each : kept) conflict.push_back(Describe(each));
  return conflict;
}

}  // namespace

Observation MatchInstances(const Snapshot& snapshot, const SurveyedPool& pool) {
  Observation seen = pool.Blank();
  const size_t types = pool.launchable->shapes().size();
  seen.Set("instanceTypes", static_cast<int64_t>(types));
  const auto gap = std::ranges::find(pool.launchable->gaps(), false, &Gap::only_if_named);
  if (types > 0) {
    seen.Note(Severity::kOk, fmt::format("Matches {}.", Counted(types, "instance type")));
  } else if (gap != pool.launchable->gaps().end()) {
    seen.Note(Severity::kWarning, fmt::format("Matches no instance type that Plimsoll knows: {}.", gap->why),
              "Check the spelling, or add the types with --catalog.");
  } else if (const std::vector<std::string> conflict = FindConflict(snapshot, *pool.node_pool); !conflict.empty()) {
    seen.Note(Severity::kCritical,
              fmt::format("Matches no instance type: none that its node class can launch meets {}{}.", Listed(conflict),
                          conflict.size() > 1 ? " together" : ""),
              conflict.size() > 1 ? "Widen one of those requirements." : "Widen that requirement.");
    seen.Set("conflict", conflict);
  } else {
    seen.Note(Severity::kCritical, "Matches no instance type, whatever its requirements.",
              "Check its labels, and the images and zones of its node class.");
  }
  if (!pool.node_pool->ready) seen.Note(Severity::kWarning, "It is not ready, so it launches nothing.");
  return seen;
}

void AnalyzeInstanceMatch(const Survey& survey, const Observer& report) {
  for (const SurveyedPool& pool : survey.pools) {
    if (pool.node_pool != nullptr) report(MatchInstances(survey.snapshot, pool));
  }
}

}  // namespace plimsoll
