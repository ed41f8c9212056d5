// No node or pool can carry the labels that the pod selects. Names the one requirement, or the two, at fault.
#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/wording.h"

namespace plimsoll {
namespace {

// Pairs are tried among this many requirements, since their number grows with the square.
constexpr size_t kMostPaired = 12;

bool CanMeet(const Inventory& inventory, const Requirements& requirements) {
  return inventory.FindFit({.terms = {Selector(requirements)}, .tolerations = TolerateEverything()}) != nullptr;
}

Problem Unmet(const Inventory& inventory, const Origin& origin) {
  const Requirement& wanted = origin.requirement;
  std::vector<std::string> values = inventory.LabelValues(wanted.key);
  std::erase_if(values, [](const std::string& value) { return value.starts_with('('); });
  const std::string message = fmt::format("no node or pool can meet {}.", origin.Text());
  if (values.empty()) {
    return {message, fmt::format("None has the label {}: remove it, or add it to a pool.", Quoted(wanted.key))};
  }
  // Host names would tell a tenant nothing useful, at great length.
  if (wanted.key == label::kNodeName || wanted.key == label::kHostname) return {message, "Name a node that exists."};
  return {message, ChooseFrom(wanted.values.empty() ? "" : wanted.values[0], values, "Its values are")};
}

template <typename Conflict>
std::optional<Problem> FindPair(const std::vector<Origin>& origins, std::string_view wording, Conflict conflict) {
  for (size_t second = 1; second < std::min(origins.size(), kMostPaired); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (!conflict(Requirements{origins[first].requirement, origins[second].requirement})) continue;
      return Problem{fmt::format("{} both {} and {}.", wording, origins[first].Text(), origins[second].Text()),
                     "Change or remove one of the two."};
    }
  }
  return std::nullopt;
}

Problem Explain(const Case& given, const std::vector<Origin>& origins) {
  if (given.demand.terms.empty()) {
    return {"its required node affinity has no term with a requirement, which matches no node.",
            "Remove the empty affinity."};
  }
  const auto contradict = [](const Requirements& pair) { return !Selector(pair).IsSatisfiable(); };
  if (auto problem = FindPair(origins, "no label can satisfy", contradict)) return *problem;
  for (const Origin& origin : origins) {
    if (!CanMeet(given.inventory, {origin.requirement})) return Unmet(given.inventory, origin);
  }
  const auto never_together = [&](const Requirements& pair) { return !CanMeet(given.inventory, pair); };
  return FindPair(origins, "no node or pool has", never_together)
      .value_or(Problem{"no node or pool meets all of its selectors at once.", "Remove one of them."});
}

}  // namespace

std::optional<Problem> SelectorUnsatisfiable(const Case& given) {
  if (!given.Never() || !given.fit.mismatch.labels) return std::nullopt;
  const std::vector<Origin> origins = RequirementsOf(given);
  Problem problem = Explain(given, origins);
  problem.mendable = !given.demand.ContradictsItself();
  const auto& affinity = given.pod.placement->affinity;
  if (affinity && affinity->size() > 1) problem.message += " No other affinity term can be met either.";
  return problem;
}

}  // namespace plimsoll
