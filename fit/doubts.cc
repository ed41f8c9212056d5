#include "fit/doubts.h"

#include <fmt/core.h>

#include <algorithm>

#include "fit/boot_labels.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// Among the shapes of launchable pools, and of live ones too if `live`, whose accelerators pass `test`.
template <typename Test>
const Shape* FindWithAccelerator(const Inventory& inventory, const Demand& demand, bool live, Test test) {
  const auto on_group = [&](const ShapeGroup& group) {
    const auto passes = [&](const Accelerator& each) { return test(group.pool(), each); };
    return (live || !group.pool().IsLive()) && std::ranges::any_of(group.accelerators(), passes);
  };
  const auto on_shape = [&](const Shape& shape) { return test(*shape.pool, shape.machine->accelerator); };
  return inventory.FindFit(demand, {on_group, on_shape});
}

// An instance type or family that the term names and the gap allows, but that the group's catalog lacks; or null.
const std::string* UnlistedName(const Selector& term, const Gap& gap, const ShapeGroup& group) {
  for (const std::string_view key : {label::kInstanceType, label::kBetaInstanceType, label::kInstanceFamily}) {
    for (const std::string& value : term.NamedValues(key)) {
      const ValueSet* allowed = gap.labels.Find(key == label::kBetaInstanceType ? label::kInstanceType : key);
      if (!group.index().HasValue(key, value) && (allowed == nullptr || allowed->Allows(value))) return &value;
    }
  }
  return nullptr;
}

std::string UnsizedPool(const Inventory& inventory, const Demand& demand) {
  for (const auto& group : inventory.groups()) {
    for (const Gap& gap : group->gaps()) {
      for (const Selector& term : demand.terms) {
        const std::string* unlisted = gap.only_if_named ? UnlistedName(term, gap, *group) : nullptr;
        if ((gap.only_if_named && unlisted == nullptr) || !ToleratesAll(demand, group->pool().taints)) continue;
        const Pool open{.labels = gap.labels, .provider_labels_open = true};
        const auto possible = [&](const Selector::Constraint& each) {
          return PoolSatisfies(open, each, Certainty::kPossible) ||
                 (IsBootLabel(each.key) && gap.labels.Find(each.key) == nullptr);
        };
        if (std::ranges::all_of(term.constraints(), possible)) {
          return gap.only_if_named ? "the catalog has no " + Quoted(*unlisted) : gap.why;
        }
      }
    }
  }
  return {};
}

std::string UnseenNode(const Inventory& inventory, const Demand& demand) {
  if (!inventory.doubts().lags) return {};
  for (const Selector& term : demand.terms) {
    for (const std::string_view key : {label::kNodeName, label::kHostname}) {
      for (const std::string& name : term.NamedValues(key)) {
        const auto has_it = [&](const auto& group) { return group->index().HasValue(key, name); };
        if (std::ranges::none_of(inventory.groups(), has_it)) return "node " + Quoted(name) + " has not been seen yet";
      }
    }
  }
  return {};
}

std::string UnsettledDevices(const Inventory& inventory, const Demand& demand, bool live) {
  if (!demand.WantsDevices()) return {};
  Demand without_devices = demand;
  std::erase_if(without_devices.requests.others, [](const auto& each) { return IsAcceleratorResource(each.first); });
  const auto unsettled = [](const Pool& pool, const Accelerator& each) {
    return each.Present() && (pool.IsLive() ? each.count == 0 : pool.reconfigures_devices);
  };
  if (const Shape* shape = FindWithAccelerator(inventory, without_devices, live, unsettled)) {
    return shape->pool->IsLive()
               ? fmt::format("node {} has accelerators but advertises none", Quoted(shape->machine->name))
               : fmt::format("pool {} splits or shares its GPUs after boot", Quoted(shape->pool->name));
  }
  if (demand.accelerator.empty()) return {};
  Demand any_type = demand;
  any_type.accelerator = {};
  const auto unnamed = [](const Pool& /*pool*/, const Accelerator& each) {
    return each.count > 0 && each.type.empty();
  };
  const Shape* shape = FindWithAccelerator(inventory, any_type, live, unnamed);
  return shape == nullptr ? "" : fmt::format("no label says which accelerator {} has", Quoted(shape->machine->name));
}

// Takes out the requests that no shape can show, and returns the name of one; empty if there are none.
std::string DropUnseenResources(const Inventory& inventory, Demand& demand) {
  std::string dropped;
  std::erase_if(demand.requests.others, [&](const auto& each) {
    const std::string& name = each.first;
    // The VPC controller adds its resources to a node once it has joined.
    const bool after_boot = name.starts_with("vpc.amazonaws.com/") && name != "vpc.amazonaws.com/efa";
    const bool unseen =
        after_boot || (demand.foreign_scheduler && !std::ranges::binary_search(inventory.resources(), name));
    if (unseen) dropped = name;
    return unseen;
  });
  return dropped;
}

std::string LabelsAfterBoot(const Inventory& inventory, const Demand& demand) {
  std::string why;
  AnyOnceBooted(inventory, demand, [&](const Demand& booted) {
    const Shape* shape = inventory.FindFit(booted, Scope::Launchable());
    why = shape == nullptr
              ? UnsettledDevices(inventory, booted, /*live=*/false)
              : fmt::format("it selects labels that nodes of pool {} get only after boot", Quoted(shape->pool->name));
    return !why.empty();
  });
  return why;
}

}  // namespace

std::string FindDoubt(const Inventory& inventory, const Demand& demand) {
  if (!inventory.doubts().partial.empty()) return inventory.doubts().partial;
  for (const auto check : {UnsizedPool, UnseenNode}) {
    if (std::string why = check(inventory, demand); !why.empty()) return why;
  }
  // The rest add up, since a pod may need the benefit of several: a MIG slice and its label both come after boot.
  Demand rest = demand;
  const std::string unseen = DropUnseenResources(inventory, rest);
  if (!unseen.empty() && inventory.FindFit(rest) != nullptr) {
    return fmt::format("{} is accounted for by another scheduler or controller", Quoted(unseen));
  }
  const std::string devices = UnsettledDevices(inventory, rest, /*live=*/true);
  return devices.empty() ? LabelsAfterBoot(inventory, rest) : devices;
}

}  // namespace plimsoll
