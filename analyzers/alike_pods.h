// Replicas get the same verdict, so a pass over every pod need judge only one of each sort.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <tuple>

#include "cluster/snapshot.h"
#include "fit/demand.h"

namespace plimsoll {

// Remembers one result for all the pods that admission cannot tell apart once they are off their nodes. Of a pod's
// labels, only those that admission reads count: a StatefulSet's pods all differ in the others. The pods must outlive
// it.
template <typename Result>
class AlikePods {
 public:
  explicit AlikePods(const Policy& policy) : policy_(policy) {}

  // The reference lasts until the next call.
  template <typename Work>
  const Result& Get(const Pod& pod, Work work) {
    std::vector<bool> exempt;
    for (const Exemption& each : policy_.exemptions) {
      if (!each.labels.empty()) exempt.push_back(pod.labels.Contains(each.labels));
    }
    const auto [entry, is_new] =
        results_.try_emplace(Key(pod.spec.get(), pod.placement.get(), pod.ns, pod.labels.Find(label::kTier),
                                 AcceleratorTypeLabel(pod), std::move(exempt)));
    if (is_new) entry->second = work();
    return entry->second;
  }

 private:
  using Key = std::tuple<const PodSpec*, const Placement*, std::string_view, std::optional<std::string_view>,
                         std::string_view, std::vector<bool>>;

  const Policy& policy_;
  absl::flat_hash_map<Key, Result> results_;
};

// Whether the scheduler would put the pod on the node, as far as the taints that stay are concerned.
inline bool ToleratesNode(const Pod& pod, const Node& node) {
  return std::ranges::all_of(node.taints, [&](const Taint& taint) {
    return !taint.Repels() || Tolerates(pod.placement->tolerations, taint) || IsPassing(taint);
  });
}

// The pod as its controller would make it again.
inline Pod Unbound(Pod pod) {
  pod.node.clear();
  return pod;
}

}  // namespace plimsoll
