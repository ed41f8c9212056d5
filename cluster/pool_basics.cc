#include "cluster/pool_basics.h"

#include <algorithm>
#include <array>

namespace plimsoll {
namespace {

// No pod can select this, since it is not a legal name.
constexpr const char* kNewNode = "(a new node)";

// Karpenter treats each pair as one label, and the kubelet sets both.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kAliases = {{
    {label::kOs, "beta.kubernetes.io/os"},
    {label::kZone, "failure-domain.beta.kubernetes.io/zone"},
    {label::kRegion, "failure-domain.beta.kubernetes.io/region"},
}};

}  // namespace

void AddLabelsOfAnyNode(Selector& labels) {
  labels.Add(label::kNodeName, {Operator::kIn, {kNewNode}});
  labels.Add(label::kHostname, {Operator::kIn, {kNewNode}});
  for (const auto& [stable, beta] : kAliases) {
    labels.Add(stable, labels.Find(beta) != nullptr ? *labels.Find(beta) : ValueSet());
    labels.Add(beta, *labels.Find(stable));
  }
}

Pool NewPool(const Policy& policy, const std::string& name, Pool::Source source, const std::vector<Taint>& taints) {
  Pool pool{.name = name, .source = source, .overcommit = policy.overcommit};
  for (const Taint& taint : taints) {
    if (taint.Repels() && !IsPassing(taint)) pool.taints.push_back(taint);
  }
  if (const PoolPolicy* settings = policy.FindPool(name)) pool.most_per_pod = settings->most_per_pod;
  return pool;
}

std::vector<Daemon> DaemonsOf(const Snapshot& snapshot) {
  std::vector<Daemon> daemons;
  for (const Workload* each : snapshot.daemon_sets.Sorted()) {
    const Pod& pod = each->pod;
    if (pod.deleting || snapshot.placeholders.Find(pod.ns, pod.name) != nullptr) continue;
    daemons.push_back({pod.ns + "/" + pod.name, Demand::Of(pod), pod.spec->system_critical});
  }
  std::ranges::stable_sort(daemons, std::greater(), &Daemon::critical);
  return daemons;
}

}  // namespace plimsoll
