#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <utility>
#include <vector>

#include "model/selector.h"

namespace plimsoll::planning {

// Finds which of many label selectors match a pod, without trying them all.
class SelectorIndex {
 public:
  // An empty `ns` stands for any namespace.
  void Add(int id, const std::string& ns, const Requirements& requirements);

  std::vector<int> Matching(const std::string& ns, const Labels& labels) const;

 private:
  using Entries = std::vector<std::pair<int, Selector>>;
  using Key = std::tuple<std::string, std::string, std::string>;  // The namespace, and a label that is needed, if any.

  absl::flat_hash_map<Key, Entries> entries_;
};

}  // namespace plimsoll::planning
