#include "analyzers/planning/selector_index.h"

namespace plimsoll::planning {

void SelectorIndex::Add(int id, const std::string& ns, const Requirements& requirements) {
  // Filed under its rarest label, since many selectors share one such as component=server.
  Key best{ns, "", ""};
  size_t fewest = SIZE_MAX;
  for (const Requirement& each : requirements) {
    if (each.op != Operator::kIn || each.values.size() != 1) continue;
    Key key{ns, each.key, each.values[0]};
    if (const size_t sharing = entries_[key].size(); sharing < fewest) {
      fewest = sharing;
      best = std::move(key);
    }
  }
  entries_[best].emplace_back(id, Selector(requirements));
}

std::vector<int> SelectorIndex::Matching(const std::string& ns, const Labels& labels) const {
  std::vector<int> ids;
  if (entries_.empty()) return ids;
  std::vector<Labels::Entry> needed = labels.Entries();
  needed.emplace_back("", "");
  for (const std::string& scope : {ns, std::string()}) {
    for (const auto& [key, value] : needed) {
      const auto found = entries_.find(Key{scope, key, value});
      if (found == entries_.end()) continue;
      for (const auto& [id, selector] : found->second) {
        if (selector.Matches(labels)) ids.push_back(id);
      }
    }
  }
  return ids;
}

}  // namespace plimsoll::planning
