// A pool leaves some labels open until launch: the zone, spot or on-demand. A plan has to settle those that matter,
// or it would put a pod that needs one zone beside a pod that needs another.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyzers/planning/problem.h"

namespace plimsoll::planning {

struct Variant {
  std::shared_ptr<const ShapeGroup> group;  // With the DaemonSets and prices that follow from `chosen`.
  Labels chosen;
};

class Variants {
 public:
  explicit Variants(const Problem& problem);

  // One for each combination of values. Throws InputError if there are too many.
  std::vector<Variant> Of(const std::shared_ptr<const ShapeGroup>& group) const;

 private:
  struct Interest {
    std::vector<std::string> values;  // Named by a selector, or seen on a live node.
    std::vector<ValueSet> wanted;
  };

  void Note(const Selector& selector);
  Requirements Choices(const std::string& key, const ValueSet& allowed) const;
  std::shared_ptr<const ShapeGroup> Narrowed(const std::shared_ptr<const ShapeGroup>& group,
                                             const Requirements& choices) const;

  const Snapshot& snapshot_;
  std::vector<Daemon> daemons_;
  std::map<std::string, Interest, std::less<>> interests_;
};

}  // namespace plimsoll::planning
