#include "webhook/shortfall.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"
#include "webhook/wording.h"

namespace plimsoll {
namespace {

std::string Offer(const Case& given, const Shortfall& shortfall) {
  const Shape& shape = *given.fit.shape;
  const std::string& resource = shortfall.resource;
  const std::string amount = FormatAmount(resource, shortfall.offered);
  const std::string pool = Quoted(shape.pool->name);
  if (shortfall.offered > 0 && shortfall.offered == shape.pool->most_per_pod.Get(resource)) {
    return fmt::format("pool {} allows at most {} for one pod", pool, amount);
  }
  std::string_view caveat = shortfall.offered < shape.allocatable.Get(resource) ? " after DaemonSets" : "";
  if (IsReclaimed(resource)) caveat = " even when idle";
  if (given.demand.bound) return fmt::format("node {} offers {}{}", Quoted(shape.machine->name), amount, caveat);
  // The nearest miss is not the largest when that one is short of something else.
  Demand this_alone = given.demand.IgnoringResources().IgnoringTaints();
  this_alone.requests.Set(resource, shortfall.offered + 1);
  const Scope same_pool{[&](const ShapeGroup& group) { return group.pool().name == shape.pool->name; }};
  const bool largest = given.inventory.FindFit(this_alone, same_pool) == nullptr;
  const std::string_view type = shape.machine->labels.Get(label::kInstanceType);
  return fmt::format("the {} node in pool {}{} offers {}{}{}", largest ? "largest" : "nearest", pool,
                     type.empty() ? "" : " (" + Printable(type) + ")",
                     IsAcceleratorResource(resource) ? "at most " : "", amount, caveat);
}

std::string SmallerRequest(const Demand& demand, const Shortfall& shortfall) {
  const std::string& resource = shortfall.resource;
  const int64_t added = demand.Added(resource);
  if (shortfall.offered > added) return "Request at most " + FormatAmount(resource, shortfall.offered - added);
  if (added == 0) return "Remove the request";
  return demand.sidecars.Get(resource) > 0 ? "The sidecars alone do not fit: select larger nodes"
                                           : "The overhead alone does not fit: select larger nodes";
}

// The cheapest other pool that holds the pod and that its namespace may use. A CPU pod is never sent to accelerators.
const Shape* FindAlternative(const Case& given) {
  if (given.demand.bound) return nullptr;
  const Demand anywhere = given.demand.IgnoringLabels().IgnoringTaints();
  const bool wants_devices = anywhere.WantsDevices();
  const Shape* cheapest = nullptr;
  for (const auto& group : given.inventory.groups()) {
    const Shape* shape = group->pool().name == given.fit.shape->pool->name ? nullptr : FindFitIn(*group, anywhere);
    if (shape == nullptr || (!wants_devices && shape->machine->accelerator.Present())) continue;
    const bool cheaper =
        cheapest == nullptr || (shape->price > 0 && (cheapest->price == 0 || shape->price < cheapest->price));
    if (cheaper && !InForbiddenTier(given, *shape)) cheapest = shape;
  }
  return cheapest;
}

// A template's pods get the cluster's default PriorityClass. So do those of a DaemonSet, unless it names its own.
bool MayOutrankADaemonSet(const Case& given) {
  if (!given.workload.IsTemplate() || given.demand.standing != Demand::Standing::kOrdinary) return false;
  bool any = false;
  given.snapshot.daemon_sets.ForEach(
      [&](const Workload& each) { any |= each.pod.spec->has_priority_class && !each.pod.spec->system_critical; });
  return any;
}

// Later admission may add tolerations and a priority, so a draft has to be too big even with those.
bool MayFitOnceAdmitted(const Case& given) {
  Demand at_best = given.demand.IgnoringTaints();
  if (MayOutrankADaemonSet(given)) at_best.standing = Demand::Standing::kPreempts;
  return Judge(given.snapshot, at_best, false).verdict != Verdict::kNever;
}

}  // namespace

bool IsOffered(const Inventory& inventory, std::string_view resource) {
  const bool common = resource == kCpu || resource == kMemory || resource == kDisk || resource == kPods;
  return common || std::binary_search(inventory.resources().begin(), inventory.resources().end(), resource);
}

const Shortfall* FindShortfall(const Case& given, ResourceTest wanted) {
  for (const Shortfall& each : given.fit.mismatch.shortfalls) {
    if (wanted(each.resource) && IsOffered(given.inventory, each.resource)) return &each;
  }
  return nullptr;
}

Problem TooBig(const Case& given, const Shortfall& shortfall) {
  const std::string& resource = shortfall.resource;
  std::string fix = SmallerRequest(given.demand, shortfall);
  if (const Shape* other = FindAlternative(given)) fix += ", or use pool " + Quoted(other->pool->name);
  return {.message = fmt::format("needs {}{}, but {}.", DescribeNeed(given.demand, resource),
                                 resource == kMemory ? "" : " " + Printable(resource), Offer(given, shortfall)),
          .fix = fix + ".",
          .mendable = given.IsDraft() && MayFitOnceAdmitted(given)};
}

std::optional<Problem> TooMuch(const Case& given, ResourceTest wanted) {
  const Shortfall* shortfall = FindShortfall(given, wanted);
  return shortfall != nullptr ? std::optional(TooBig(given, *shortfall)) : std::nullopt;
}

bool AsksForImpossibleMix(const Case& given) {
  if (!given.Never()) return false;
  Demand one_of_each{.tolerations = TolerateEverything()};
  for (const auto& each : given.demand.requests.others) {
    if (IsAcceleratorResource(each.first) && IsOffered(given.inventory, each.first)) {
      one_of_each.requests.Set(each.first, 1);
    }
  }
  return one_of_each.requests.others.size() > 1 && given.inventory.FindFit(one_of_each) == nullptr;
}

}  // namespace plimsoll
