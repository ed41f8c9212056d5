#include "fit/requests.h"

#include <algorithm>
#include <limits>

#include "model/quantity.h"

namespace plimsoll {
namespace {

// Up to ToWholeUnits, every Resources here counts thousandths: the scheduler sums exactly and rounds once.
Resources Exact(const MilliList& list) {
  Resources exact;
  for (const auto& [name, milli] : list) exact.Set(name, milli);
  return exact;
}

Resources CountedRequests(const Container& container, bool resize_infeasible) {
  if (container.held.empty()) return Exact(container.requests);
  Resources counted = Exact(container.held);
  if (!resize_infeasible) counted.RaiseTo(Exact(container.requests));
  return counted;
}

Resources ToWholeUnits(Resources amounts) {
  const auto round_up = [](int64_t& milli) { milli = DivideUp(milli, 1000); };
  round_up(amounts.memory);
  round_up(amounts.disk);
  for (auto& other : amounts.others) round_up(other.second);
  return amounts;
}

bool MayBePodLevel(std::string_view name) { return name == kCpu || name == kMemory || name.starts_with("hugepages-"); }

void ApplyPodLevel(const PodSpec& spec, Resources& total) {
  // A pod-level limit stands in for a missing request, unless a container asks for that CPU or memory itself.
  for (const auto& limit : spec.pod_limits) {
    const auto asks = [&](const Container& each) { return FindMilli(each.requests, limit.first).has_value(); };
    const bool from_containers = !limit.first.starts_with("hugepages-") && std::ranges::any_of(spec.containers, asks);
    if (MayBePodLevel(limit.first) && !from_containers) total.Set(limit.first, limit.second);
  }
  for (const auto& [name, milli] : spec.pod_requests) {
    if (MayBePodLevel(name)) total.Set(name, milli);
  }
}

}  // namespace

Resources EffectiveRequests(const PodSpec& spec, const Resources& still_to_come) {
  Resources running;
  Resources startup;
  for (const Container& container : spec.containers) {
    if (container.role == Container::Role::kInit) {
      startup.RaiseTo(Exact(container.requests) + running);  // Only native sidecars come before an init container.
    } else {
      running += CountedRequests(container, spec.resize_infeasible);
    }
  }
  constexpr int64_t kMostBytes = std::numeric_limits<int64_t>::max() / 1000;
  running += Resources{.cpu = still_to_come.cpu, .memory = std::min(still_to_come.memory, kMostBytes) * 1000};
  running.RaiseTo(startup);
  ApplyPodLevel(spec, running);
  running += Exact(spec.overhead);
  running.pods = 1;
  return ToWholeUnits(std::move(running));
}

Resources RuntimeOverhead(const PodSpec& spec) { return ToWholeUnits(Exact(spec.overhead)); }

Resources RunningRequests(const PodSpec& spec, const std::function<bool(const Container&)>& wanted) {
  Resources sum;
  for (const Container& container : spec.containers) {
    if (container.role != Container::Role::kInit && wanted(container)) {
      sum += CountedRequests(container, spec.resize_infeasible);
    }
  }
  return ToWholeUnits(std::move(sum));
}

}  // namespace plimsoll
