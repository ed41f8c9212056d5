// Nodes that Karpenter launches again and again for pods that then do not land on them.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analyzers/checks.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr UnixSeconds kTimeToSchedule = 60;

struct Unused {
  std::vector<std::string> claims;
  double price = 0;
};

// Karpenter does not expect such a taint, so it takes the new node to be unfit and launches another.
void NoteUndeclaredTaints(const SurveyedPool& pool, Observation& seen) {
  std::map<std::string, size_t> nodes_with;
  size_t nodes = 0;
  for (const auto& group : pool.groups) {
    if (!group->pool().IsLive()) continue;
    nodes += group->shapes().size();
    for (const Taint& taint : group->pool().taints) {
      if (std::ranges::find(pool.node_pool->nodes.taints, taint) == pool.node_pool->nodes.taints.end()) {
        nodes_with[Describe(taint)] += group->shapes().size();
      }
    }
  }
  for (const auto& [taint, count] : nodes_with) {
    seen.Note(Severity::kWarning,
              fmt::format("The taint {} is on {} of its {}, but the NodePool does not declare it.", taint, count,
                          Counted(nodes, "node")),
              "If new nodes start with it, add it to startupTaints, or Karpenter launches duplicates.");
  }
}

// Claims that have had time to get their pods and have none, by pool and instance type.
std::map<std::string_view, std::map<std::string_view, Unused>> FindUnused(const Survey& survey) {
  std::map<std::string_view, std::map<std::string_view, Unused>> unused;
  // With nothing pending, an empty node has merely finished its work.
  if (survey.snapshot.pending.empty()) return unused;
  survey.snapshot.claims.ForEach([&](const NodeClaim& claim) {
    const NodeState* state = survey.snapshot.nodes.Find(claim.node);
    if (state == nullptr || state->node->deleting) return;
    const UnixSeconds due = claim.initialized != 0 ? claim.initialized + kTimeToSchedule
                                                   : claim.created + survey.policy.analysis.ready_within_seconds;
    const auto is_agent = [](const auto& pod) { return pod->IsDaemon() || pod->mirror; };
    if (survey.now < due || !std::ranges::all_of(state->pods, is_agent)) return;
    Unused& entry = unused[state->pool][state->node->labels.Get(label::kInstanceType)];
    entry.claims.push_back(claim.name);
    entry.price += state->price;
  });
  return unused;
}

}  // namespace

void AnalyzeWastedLaunches(const Survey& survey, const Observer& report) {
  auto unused = FindUnused(survey);
  for (const SurveyedPool& pool : survey.pools) {
    if (pool.node_pool == nullptr || pool.node_pool->replicas) continue;
    Observation seen = pool.Blank();
    Unused total;
    for (const auto& [type, each] : unused[pool.name]) {
      if (each.claims.size() < 2) continue;
      seen.Note(Severity::kWarning,
                fmt::format("{} launches of {} serve no pod while pods are Pending{}.", each.claims.size(), type,
                            each.price > 0 ? ", at " + FormatHourly(each.price) : ""),
                "Run plimsoll explain on a Pending pod.");
      total.claims.insert(total.claims.end(), each.claims.begin(), each.claims.end());
      total.price += each.price;
    }
    NoteUndeclaredTaints(pool, seen);
    if (seen.message.empty()) continue;
    SortUnique(total.claims);
    seen.Set("claims", std::move(total.claims));
    seen.Set("hourlyCost", Tidy(total.price));
    report(std::move(seen));
  }
}

}  // namespace plimsoll
