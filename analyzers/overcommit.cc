#include "analyzers/overcommit.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "analyzers/overcommit_usage.h"
#include "model/quantity.h"

namespace plimsoll {
namespace {

// A petabyte. Inputs are held to it, so that thousandths of a byte and differences cannot overflow.
constexpr int64_t kMost = 1'000'000'000'000'000;

int64_t Floored(double amount) { return static_cast<int64_t>(std::clamp<double>(amount, 0, kMost)); }
double Percent(int64_t amount, double percent) { return static_cast<double>(amount) * percent / 100; }

// The part of a node that the formulas are applied to. The default is all of it.
struct Part {
  int zones = 1;
  uint8_t all_bits = 0;  // As in Pod::numa_zones.
  uint8_t own_bit = 0;

  // Over how many zones a pod is divided; zero if this is not one of them.
  int Ways(uint8_t allocated) const {
    allocated &= all_bits;
    if (allocated == 0) return zones;
    return (allocated & own_bit) != 0 ? std::popcount(allocated) : 0;
  }
};

uint8_t BitOf(const NodeTopology::Zone& zone) {
  unsigned number = 0;
  const bool numbered = zone.name.starts_with("node-") && absl::SimpleAtoi(zone.name.substr(5), &number);
  return numbered && number < 8 ? 1U << number : 0;
}

// Fills in the terms that are measured or summed. Each share is rounded up to the milli-unit.
ReclaimTerms Gather(std::string_view resource, const Node& node, const MeasuredNode& measured, int64_t capacity,
                    const Part& part) {
  const auto field = resource == kCpu ? &CpuAndMemory::cpu : &CpuAndMemory::memory;
  const int64_t to_milli = resource == kCpu ? 1 : 1000;
  const auto even_share = [&](int64_t amount) { return DivideUp(std::min(amount, kMost), part.zones); };
  const int64_t kubelet = node.capacity.Get(resource) - node.allocatable.Get(resource);
  ReclaimTerms terms{.capacity = std::min(capacity, kMost),
                     .reserved = even_share(std::max(kubelet, node.reservation.Get(resource))),
                     .system_usage = even_share(measured.system.*field),
                     .host_applications = even_share(measured.host_applications.*field),
                     .prod_reclaimable = even_share(measured.prod_reclaimable.*field)};
  terms.unused = std::max<int64_t>(terms.capacity - even_share(measured.used.*field), 0);
  for (const HighPriorityLoad& load : measured.loads) {
    const int ways = part.Ways(load.numa_zones);
    if (ways == 0) continue;
    const auto share = [&](int64_t amount) {
      const int64_t milli = std::min(amount, kMost) * to_milli;
      return ways == 1 ? milli : DivideUp(milli, ways);
    };
    const int64_t request = share(load.requests.*field);
    const int64_t usage = share(load.usage.*field);
    terms.high_requests = SaturatingAdd(terms.high_requests, request);
    terms.high_usage = SaturatingAdd(terms.high_usage, usage);
    terms.high_peak = SaturatingAdd(terms.high_peak, std::max(request, usage));
    if (load.prod) terms.prod_requests = SaturatingAdd(terms.prod_requests, request);
  }
  for (int64_t* sum : {&terms.high_requests, &terms.high_usage, &terms.high_peak, &terms.prod_requests}) {
    *sum = std::min(DivideUp(*sum, to_milli), kMost);
  }
  return terms;
}

int64_t TakenFromBatch(const ReclaimTerms& terms, Overcommit::Basis basis) {
  if (basis == Overcommit::Basis::kRequest) return terms.reserved + terms.high_requests;
  return terms.system + (basis == Overcommit::Basis::kUsage ? terms.high_usage : terms.high_peak);
}

ReclaimTerms Solve(ReclaimTerms terms, const Overcommit& overcommit, const Overcommit::PerResource& settings,
                   double normalization) {
  const int64_t capacity = terms.capacity;
  terms.margin = Floored(std::ceil(Percent(capacity, 100 - settings.reclaim_threshold)));
  terms.system = std::max(terms.system_usage + terms.host_applications, terms.reserved);
  const auto left = static_cast<double>(capacity - terms.margin - TakenFromBatch(terms, settings.basis));
  terms.batch = Floored(std::min(left, Percent(capacity, settings.batch_threshold.value_or(100))) * normalization);

  terms.unallocated = std::max<int64_t>(capacity - terms.reserved - terms.prod_requests, 0);
  const double mid = overcommit.mid_static ? Percent(capacity, settings.mid_static_reserved)
                                           : static_cast<double>(std::min(terms.prod_reclaimable, terms.unused)) +
                                                 Percent(terms.unallocated, overcommit.mid_unallocated);
  terms.mid = Floored(std::min(mid, Percent(capacity, settings.mid_threshold)));
  return terms;
}

Reclaim Apply(const Overcommit& overcommit, const Node& node, const MeasuredNode& measured, const Resources& capacity,
              const Part& part = {}) {
  const double ratio = node.cpu_normalization > 1 ? node.cpu_normalization : 1;
  return {.cpu = Solve(Gather(kCpu, node, measured, capacity.cpu, part), overcommit, overcommit.cpu, ratio),
          .memory = Solve(Gather(kMemory, node, measured, capacity.memory, part), overcommit, overcommit.memory, 1)};
}

}  // namespace

Resources Reclaim::Offer() const {
  Resources offer;
  offer.Set(kBatchCpu, cpu.batch);
  offer.Set(kBatchMemory, memory.batch);
  offer.Set(kMidCpu, cpu.mid);
  offer.Set(kMidMemory, memory.mid);
  return offer;
}

std::string_view Name(NodeReclaim::Metric metric) {
  constexpr auto kNames = std::to_array<std::string_view>({"valid", "missing", "incomplete", "stale"});
  return kNames.at(static_cast<size_t>(metric));
}

std::string_view Name(NodeReclaim::Origin origin) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"none", "NodeMetric", "metrics.k8s.io", "metrics.k8s.io (nodes only)"});
  return kNames.at(static_cast<size_t>(origin));
}

NodeReclaim ReclaimOf(const Snapshot& snapshot, const NodeState& state, UnixSeconds now) {
  const MeasuredNode measured = Measure(snapshot, state, now);
  NodeReclaim reclaim{measured.metric, measured.origin, measured.at};
  if (!reclaim.Valid()) return reclaim;
  const Overcommit& overcommit = snapshot.policy->overcommit;
  const Node& node = *state.node;
  reclaim.whole = Apply(overcommit, node, measured, node.capacity);
  const NodeTopology* topology = snapshot.topologies.Find(node.name);
  if (topology == nullptr) return reclaim;
  Part part{.zones = static_cast<int>(topology->zones.size())};
  for (const NodeTopology::Zone& zone : topology->zones) part.all_bits |= BitOf(zone);
  for (const NodeTopology::Zone& zone : topology->zones) {
    part.own_bit = BitOf(zone);
    Resources capacity = zone.capacity;
    capacity.RaiseTo(zone.allocatable);
    reclaim.zones.emplace_back(Apply(overcommit, node, measured, capacity, part)).zone = zone.name;
  }
  return reclaim;
}

Resources ReclaimableNow(const Snapshot& snapshot, const NodeState& state, UnixSeconds now) {
  const MeasuredNode measured = Measure(snapshot, state, now);
  if (measured.metric != NodeReclaim::Metric::kValid) return {};
  return Apply(snapshot.policy->overcommit, *state.node, measured, state.node->capacity).Offer();
}

Resources ReclaimedPart(const Resources& resources) {
  Resources part;
  for (const auto& each : resources.others) {
    if (IsReclaimed(each.first)) part.others.push_back(each);
  }
  return part;
}

bool NeedsPodUsage(const Snapshot& snapshot) {
  bool needed = false;
  snapshot.node_usage.ForEach(
      [&](const NodeUsage& usage) { needed = needed || snapshot.node_metrics.Find(usage.name) == nullptr; });
  return needed;
}

bool IsDueForRewrite(const Overcommit& settings, const Resources& published, const Resources& current, int64_t age) {
  return std::ranges::any_of(kReclaimedResources, [&](std::string_view resource) {
    const int64_t before = published.Get(resource);
    const auto change = static_cast<double>(std::abs(current.Get(resource) - before));
    return change > (age >= settings.refresh_seconds ? 0 : Percent(before, settings.change_threshold));
  });
}

}  // namespace plimsoll
