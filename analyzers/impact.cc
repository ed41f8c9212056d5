#include "analyzers/impact.h"

#include <map>
#include <tuple>

#include "cluster/demand.h"
#include "cluster/what_if.h"

namespace plimsoll {

std::vector<Stranded> FindStranded(const Snapshot& snapshot, Kind kind, Object object) {
  const Snapshot changed = WhatIf(snapshot, kind, std::move(object));
  std::map<std::tuple<std::string, std::string, std::string>, int64_t> found;
  std::map<std::tuple<const void*, const void*, const void*, std::string_view>, bool> judged;  // Replicas share parts.
  const auto is_stranded = [&](const Pod& pod) {
    const auto [entry, is_new] =
        judged.try_emplace({pod.spec.get(), pod.placement.get(), pod.labels.bytes().data(), pod.ns});
    if (!is_new) return entry->second;
    Pod replacement = pod;
    replacement.node.clear();
    const Demand demand = DemandOf(snapshot, replacement);
    return entry->second = changed.inventory->FindFit(demand) == nullptr &&
                           snapshot.inventory->FindFit(demand) != nullptr &&
                           Judge(changed, demand, false).verdict != Verdict::kUnknown;
  };
  const auto check_pod = [&](const Pod& pod) {
    if (pod.IsDaemon() || pod.mirror || !is_stranded(pod)) return;
    ++found[pod.owner->kind.empty() ? std::tuple(pod.ns, pod.name, std::string("Pod"))
                                    : std::tuple(pod.ns, pod.owner->name, pod.owner->kind)];
  };
  snapshot.pending.ForEach(check_pod);
  snapshot.nodes.ForEach([&](const NodeState& state) {
    for (const auto& pod : state.pods) check_pod(*pod);
  });
  snapshot.workloads.ForEach([&](const Workload& each) {
    if (is_stranded(each.pod)) found[{each.pod.ns, each.pod.name, each.kind}];
  });
  std::vector<Stranded> stranded;
  stranded.reserve(found.size());
  for (const auto& [key, pods] : found)
    stranded.push_back({std::get<2>(key), std::get<0>(key), std::get<1>(key), pods});
  return stranded;
}

}  // namespace plimsoll
