#include "catalog/overhead.h"

#include <algorithm>
#include <cmath>

#include "model/quantity.h"

namespace plimsoll {
namespace {

// The settings that a node class may override.
struct Defaults {
  Resources kube_reserved;
  Resources system_reserved;
  int64_t memory_eviction = 0;
  int64_t disk = 0;
};

int64_t PercentUp(int64_t amount, double percent) {
  return static_cast<int64_t>(std::ceil(std::min(static_cast<double>(amount), 1e18) * (percent / 100)));
}

// 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the rest, each rounded down.
int64_t ReservedCpu(int64_t cpu) {
  const auto band = [&](int64_t from, int64_t to) { return std::clamp(cpu, from, to) - from; };
  return band(0, 1000) * 6 / 100 + band(1000, 2000) / 100 + band(2000, 4000) / 200 +
         std::max<int64_t>(cpu - 4000, 0) / 400;
}

bool IsWindows(const NodeClass& node_class) { return node_class.image_family.starts_with("windows"); }

int64_t MaxPods(const InstanceType& type, const NodeClass& node_class) {
  const int64_t pods = node_class.max_pods.value_or(IsWindows(node_class) ? 110 : type.spec.max_pods);
  const bool per_core = node_class.pods_per_core > 0 && node_class.image_family != "bottlerocket";
  const int64_t most = per_core ? std::min(node_class.pods_per_core, kMi) * (type.spec.cpu / 1000) : kMi;
  return std::clamp<int64_t>(pods, 0, most);
}

// Amazon Linux reserves for the pods that the network interfaces allow, even where maxPods allows more. Where it allows
// fewer, Karpenter's releases differ, and the smaller figure denies no pod that could run.
int64_t ReservedMemory(const InstanceType& type, const NodeClass& node_class, int64_t pods) {
  const bool follows_max_pods = node_class.image_family == "bottlerocket" || IsWindows(node_class);
  return (255 + 11 * (follows_max_pods ? pods : std::min(pods, type.spec.max_pods))) * kMi;
}

Resources Overridden(Resources defaults, const Limits& settings) {
  for (const std::string_view resource : {kCpu, kMemory, kDisk}) {
    const auto set = settings.find(resource);
    if (set != settings.end()) defaults.Set(resource, std::min(set->second, kGi * kMi));
  }
  return defaults;
}

int64_t Eviction(const std::optional<NodeClass::Threshold>& threshold, int64_t capacity, int64_t usual) {
  return threshold ? std::min(threshold->bytes, capacity) + PercentUp(capacity, threshold->percent) : usual;
}

}  // namespace

NodeEstimate EstimateNode(const CatalogInfo& catalog, const InstanceType& type, const NodeClass& node_class,
                          double vm_overhead_percent) {
  const int64_t pods = MaxPods(type, node_class);
  MemoryTerms memory{.nominal = type.spec.memory};
  Defaults defaults;
  if (catalog.IsAws()) {
    memory.firmware = type.spec.arch == "arm64" ? 64 * kMi : 0;
    defaults = {.kube_reserved = {.cpu = ReservedCpu(type.spec.cpu),
                                  .memory = ReservedMemory(type, node_class, pods),
                                  .disk = kGi},
                .memory_eviction = 100 * kMi,
                .disk = (IsWindows(node_class) ? 50 : 20) * kGi};
  } else {
    vm_overhead_percent = catalog.overhead.vm_memory_percent;
    // These providers' boot volumes are not modelled, so the disk is taken to be the largest that they offer.
    defaults = {.system_reserved = {.cpu = catalog.overhead.cpu, .memory = catalog.overhead.memory},
                .memory_eviction = catalog.overhead.eviction,
                .disk = 32'000 * kGi};
  }
  const Resources kube = Overridden(defaults.kube_reserved, node_class.kube_reserved);
  const Resources system = Overridden(defaults.system_reserved, node_class.system_reserved);
  memory.vm_overhead = PercentUp((memory.nominal - memory.firmware) / kMi, vm_overhead_percent) * kMi;
  memory.kube_reserved = kube.memory;
  memory.system_reserved = system.memory;
  memory.eviction = Eviction(node_class.memory_eviction, memory.Capacity(), defaults.memory_eviction);

  const bool on_raid = node_class.raid_instance_store && type.spec.local_storage > 0;
  const int64_t disk = on_raid ? type.spec.local_storage : node_class.root_volume.value_or(defaults.disk);
  const int64_t disk_eviction = Eviction(node_class.disk_eviction, disk, PercentUp(disk, 10));

  NodeEstimate estimate{.allocatable = type.capacity, .memory = memory};
  estimate.allocatable.cpu = std::max<int64_t>(type.spec.cpu - kube.cpu - system.cpu, 0);
  estimate.allocatable.memory = std::max<int64_t>(memory.Capacity() - memory.Reserved(), 0);
  estimate.allocatable.disk = std::max<int64_t>(disk - kube.disk - system.disk - disk_eviction, 0);
  estimate.allocatable.pods = pods;
  return estimate;
}

}  // namespace plimsoll
