#include "analyzers/planning/budgets.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "analyzers/survey.h"
#include "model/text.h"

namespace plimsoll::planning {
namespace {

// "2", or "50%" of `total` rounded up as Kubernetes rounds it. Anything else gives `otherwise`.
int64_t Resolve(std::string_view amount, int64_t total, int64_t otherwise) {
  int32_t number = 0;
  const auto [end, error] = std::from_chars(amount.begin(), amount.end(), number);
  const std::string_view unit(end, amount.end());
  if (error != std::errc() || (!unit.empty() && unit != "%")) return otherwise;
  return unit.empty() ? number : (number * total + 99) / 100;
}

int64_t Allowed(const DisruptionBudget& budget, int64_t healthy, int64_t expected) {
  if (budget.disruptions_allowed) return *budget.disruptions_allowed;
  const int64_t needed = budget.max_unavailable.empty() ? Resolve(budget.min_available, expected, expected)
                                                        : expected - Resolve(budget.max_unavailable, expected, 0);
  return std::max<int64_t>(healthy - needed, 0);
}

}  // namespace

Budgets::Budgets(const Snapshot& snapshot)
    : budgets_(snapshot.budgets.Sorted()), unreadable_(IsUnreadable(snapshot, Kind::kDisruptionBudget)) {
  for (size_t i = 0; i < budgets_.size(); ++i) {
    if (budgets_[i]->selector) index_.Add(static_cast<int>(i), budgets_[i]->ns, *budgets_[i]->selector);
  }
  std::vector<int64_t> healthy(budgets_.size());
  std::vector<int64_t> expected(budgets_.size());
  const auto count = [&](const Pod& pod) {
    for (const int id : index_.Matching(pod.ns, pod.labels)) {
      ++expected[id];
      if (!pod.node.empty() && !pod.deleting) ++healthy[id];
    }
  };
  if (std::ranges::any_of(budgets_, [](const DisruptionBudget* each) { return !each->disruptions_allowed; })) {
    snapshot.pending.ForEach(count);
    snapshot.nodes.ForEach([&](const NodeState& state) {
      for (const auto& pod : state.pods) count(*pod);
    });
  }
  for (size_t i = 0; i < budgets_.size(); ++i) allowed_.push_back(Allowed(*budgets_[i], healthy[i], expected[i]));
}

std::string Budgets::Objection(const std::vector<const Pod*>& pods) const {
  if (unreadable_ && !pods.empty()) return "PodDisruptionBudgets could not be read";
  std::map<int, int64_t> evictions;
  for (const Pod* pod : pods) {
    const std::vector<int> ids = index_.Matching(pod->ns, pod->labels);
    if (ids.size() > 1) {
      return fmt::format("pod {}/{} is under more than one PodDisruptionBudget, so the API refuses to evict it",
                         pod->ns, pod->name);
    }
    if (!ids.empty()) ++evictions[ids[0]];
  }
  for (const auto& [id, count] : evictions) {
    if (count <= allowed_[id]) continue;
    return fmt::format("PodDisruptionBudget {}/{} allows {}, and this takes {}", budgets_[id]->ns, budgets_[id]->name,
                       Counted(allowed_[id], "more eviction"), count);
  }
  return "";
}

void Budgets::Spend(const std::vector<const Pod*>& pods) {
  for (const Pod* pod : pods) {
    for (const int id : index_.Matching(pod->ns, pod->labels)) --allowed_[id];
  }
}

}  // namespace plimsoll::planning
