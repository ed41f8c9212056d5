#include "analyzers/overcommit_usage.h"

#include <algorithm>
#include <optional>

#include "fit/requests.h"
#include "model/quantity.h"

namespace plimsoll {
namespace {

using Metric = NodeReclaim::Metric;
using Origin = NodeReclaim::Origin;

enum class Class : uint8_t { kProd, kMid, kLow };

template <typename Amounts>
CpuAndMemory Pair(const Amounts& amounts) {
  return {amounts.cpu, amounts.memory};
}

void Add(CpuAndMemory& sum, CpuAndMemory more) {
  sum = {SaturatingAdd(sum.cpu, more.cpu), SaturatingAdd(sum.memory, more.memory)};
}

// Koordinator's order: the label, the band of spec.priority, then the QoS class.
Class ClassOf(const Pod& pod, std::string_view qos, const Resources& requests) {
  const std::string_view named = pod.labels.Get("koordinator.sh/priority-class");
  if (named == "koord-prod") return Class::kProd;
  if (named == "koord-mid") return Class::kMid;
  if (named == "koord-batch" || named == "koord-free") return Class::kLow;
  const int32_t band = pod.spec->priority / 1000;
  if (band == 9) return Class::kProd;
  if (band == 7) return Class::kMid;
  if (band == 5 || band == 3 || qos == "BE") return Class::kLow;
  // Without Koordinator's webhook, a pod shows its class only by what it requests.
  if (requests.Get(kBatchCpu) > 0 || requests.Get(kBatchMemory) > 0) return Class::kLow;
  return requests.Get(kMidCpu) > 0 || requests.Get(kMidMemory) > 0 ? Class::kMid : Class::kProd;
}

void AddPod(const Pod& pod, std::optional<CpuAndMemory> usage, MeasuredNode& node) {
  const Resources requests = EffectiveRequests(*pod.spec);
  const std::string_view qos = pod.labels.Get("koordinator.sh/qosClass");
  const Class priority = ClassOf(pod, qos, requests);
  if (priority == Class::kLow) return;
  CpuAndMemory asked = Pair(requests);
  if (priority == Class::kMid) Add(asked, {requests.Get(kMidCpu), requests.Get(kMidMemory)});
  CpuAndMemory counted = usage.value_or(asked);
  if (qos == "LSE") counted.cpu = asked.cpu;  // Its cores are exclusive, so nobody can borrow them.
  node.loads.push_back({asked, counted, pod.numa_zones, priority == Class::kProd});
}

void ReadKoordinator(const NodeMetric& metric, const NodeState& state, MeasuredNode& node) {
  node.system = Pair(metric.system);
  node.prod_reclaimable = Pair(metric.prod_reclaimable);
  for (const NodeMetric::Consumer& application : metric.host_applications) {
    if (application.high_priority) Add(node.host_applications, Pair(application));
  }
  Prefetch(std::span(metric.pods));
  std::vector<bool> claimed(metric.pods.size());
  ForEachPodOn(state, [&](const Pod& pod) {
    const uint64_t key = KeyOf(pod.ns, pod.name);
    const auto entry = std::ranges::lower_bound(metric.pods, key, {}, &NodeMetric::Consumer::key);
    const bool found = entry != metric.pods.end() && entry->key == key;
    if (found) claimed[entry - metric.pods.begin()] = true;
    AddPod(pod, found ? std::optional(Pair(*entry)) : std::nullopt, node);
  });
  for (size_t i = 0; i < claimed.size(); ++i) {
    if (!claimed[i] && metric.pods[i].high_priority) node.loads.push_back({.usage = Pair(metric.pods[i])});
  }
}

// This API has no figure for the system, so it is what the pods leave unexplained.
void ReadMetricsApi(const Snapshot& snapshot, const NodeState& state, MeasuredNode& node) {
  CpuAndMemory explained;
  ForEachPodOn(state, [&](const Pod& pod) {
    const PodUsage* usage = snapshot.pod_usage.empty() ? nullptr : snapshot.pod_usage.Find(pod.ns, pod.name);
    if (usage != nullptr) Add(explained, Pair(*usage));
    AddPod(pod, usage != nullptr ? std::optional(Pair(*usage)) : std::nullopt, node);
  });
  if (node.origin == Origin::kMetricsApiNodeOnly) {
    for (const HighPriorityLoad& load : node.loads) Add(explained, load.usage);
  }
  node.system = {std::max<int64_t>(node.used.cpu - explained.cpu, 0),
                 std::max<int64_t>(node.used.memory - explained.memory, 0)};
}

template <typename Report>
MeasuredNode Vet(const Report& report, Origin origin, UnixSeconds oldest) {
  if (!report.used) return {Metric::kIncomplete, origin, report.at};
  if (report.at == 0 || report.at < oldest) return {Metric::kStale, origin, report.at};
  return {Metric::kValid, origin, report.at, Pair(*report.used)};
}

}  // namespace

MeasuredNode Measure(const Snapshot& snapshot, const NodeState& state, UnixSeconds now) {
  const UnixSeconds oldest = now - snapshot.policy->overcommit.metric_valid_seconds;
  const NodeMetric* metric = snapshot.node_metrics.Find(state.node->name);
  const NodeUsage* usage = metric == nullptr ? snapshot.node_usage.Find(state.node->name) : nullptr;
  MeasuredNode node;
  if (metric != nullptr) node = Vet(*metric, Origin::kKoordinator, oldest);
  if (usage != nullptr) {
    node = Vet(*usage, snapshot.pod_usage.empty() ? Origin::kMetricsApiNodeOnly : Origin::kMetricsApi, oldest);
  }
  if (node.metric != Metric::kValid) return node;
  node.loads.reserve(state.pods.size());
  if (metric != nullptr) {
    ReadKoordinator(*metric, state, node);
  } else {
    ReadMetricsApi(snapshot, state, node);
  }
  return node;
}

}  // namespace plimsoll
