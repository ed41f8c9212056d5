#include "fit/doubts.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/text.h"

namespace plimsoll {
namespace {

constexpr auto kBootPrefixes = std::to_array<std::string_view>(
    {"nvidia.com/", "amd.com/", "beta.amd.com/", "feature.node.kubernetes.io/", "node.koordinator.sh/",
     "topology.ebs.csi.aws.com/", "topology.k8s.aws/network-node-layer", "vpc.amazonaws.com/", "k8s.io/cloud-provider",
     "karpenter.sh/registered", "karpenter.sh/initialized"});

const std::vector<std::string>& NamedValues(const Selector& term, std::string_view key) {
  static const std::vector<std::string> none;
  const ValueSet* values = term.Find(key);
  return values != nullptr && values->Finite() != nullptr ? *values->Finite() : none;
}

template <typename Unwanted>
Demand WithoutResources(Demand demand, Unwanted unwanted) {
  std::erase_if(demand.requests.others, [&](const auto& entry) { return unwanted(entry.first); });
  return demand;
}

template <typename Test>
std::function<bool(const ShapeGroup&)> AnyAccelerator(Test test) {
  return [test](const ShapeGroup& group) {
    return std::ranges::any_of(group.accelerators(), [&](const Accelerator& each) { return test(group.pool(), each); });
  };
}

template <typename Test>
const Shape* FindWithAccelerator(const Inventory& inventory, const Demand& demand, Test test) {
  const auto on_shape = [test](const Shape& shape) { return test(*shape.pool, shape.machine->accelerator); };
  return inventory.FindFit(demand, {AnyAccelerator(test), on_shape});
}

std::string UnsizedPool(const Inventory& inventory, const Demand& demand) {
  for (const auto& group : inventory.groups()) {
    for (const Gap& gap : group->gaps()) {
      for (const Selector& term : demand.terms) {
        std::string why = gap.only_if_named ? "" : gap.why;
        for (const std::string_view key : {label::kInstanceType, label::kInstanceFamily}) {
          const ValueSet* allowed = gap.labels.Find(key);
          for (const std::string& value : NamedValues(term, key)) {
            if (!why.empty() || group->index().HasValue(key, value)) continue;
            if (allowed == nullptr || allowed->Allows(value)) why = "the catalog has no " + Quoted(value);
          }
        }
        if (why.empty() || !ToleratesAll(demand, group->pool().taints)) continue;
        const Pool open{.labels = gap.labels, .provider_labels_open = true};
        const auto possible = [&](const auto& each) { return PoolSatisfies(open, each, Certainty::kPossible); };
        if (std::ranges::all_of(term.constraints(), possible)) return why;
      }
    }
  }
  return {};
}

std::string UnseenNode(const Inventory& inventory, const Demand& demand) {
  if (!inventory.doubts().lags) return {};
  for (const Selector& term : demand.terms) {
    for (const std::string_view key : {label::kNodeName, label::kHostname}) {
      for (const std::string& name : NamedValues(term, key)) {
        const auto has_it = [&](const auto& group) { return group->index().HasValue(key, name); };
        if (std::ranges::none_of(inventory.groups(), has_it)) return "node " + Quoted(name) + " has not been seen yet";
      }
    }
  }
  return {};
}

std::string UnsettledDevices(const Inventory& inventory, const Demand& demand) {
  if (!demand.WantsDevices()) return {};
  const Demand without_devices = WithoutResources(demand, IsAcceleratorResource);
  const Shape* shape = FindWithAccelerator(inventory, without_devices, [](const Pool& pool, const Accelerator& each) {
    return each.Present() && (pool.IsLive() ? each.count == 0 : pool.reconfigures_devices);
  });
  if (shape != nullptr) {
    return shape->pool->IsLive()
               ? fmt::format("node {} has accelerators but advertises none", Quoted(shape->machine->name))
               : fmt::format("pool {} splits or shares its GPUs after boot", Quoted(shape->pool->name));
  }
  if (demand.accelerator.empty()) return {};
  Demand any_type = demand;
  any_type.accelerator = {};
  shape = FindWithAccelerator(inventory, any_type, [](const Pool& /*pool*/, const Accelerator& each) {
    return each.count > 0 && each.type.empty();
  });
  return shape == nullptr ? "" : fmt::format("no label says which accelerator {} has", Quoted(shape->machine->name));
}

std::string UnseenResource(const Inventory& inventory, const Demand& demand) {
  std::string dropped;
  const Demand rest = WithoutResources(demand, [&](const std::string& name) {
    // The VPC controller adds its resources to a node once it has joined.
    const bool after_boot = name.starts_with("vpc.amazonaws.com/") && name != "vpc.amazonaws.com/efa";
    const bool unseen =
        after_boot || (demand.foreign_scheduler && !std::ranges::binary_search(inventory.resources(), name));
    if (unseen) dropped = name;
    return unseen;
  });
  if (dropped.empty() || inventory.FindFit(rest) == nullptr) return {};
  return fmt::format("{} is accounted for by another scheduler or controller", Quoted(dropped));
}

std::string LabelsAfterBoot(const Inventory& inventory, const Demand& demand) {
  const Shape* shape = FindOnceBooted(inventory, demand);
  if (shape == nullptr) return {};
  return fmt::format("it selects labels that nodes of pool {} get only after boot", Quoted(shape->pool->name));
}

// A live node spells the product the same but for case, so a new one will not match either.
bool IsMiscased(const Inventory& inventory, const std::string& product) {
  const std::vector<std::string> seen = inventory.LabelValues(label::kGpuProduct);
  return !std::ranges::binary_search(seen, product) &&
         std::ranges::any_of(seen, [&](const std::string& each) { return absl::EqualsIgnoreCase(each, product); });
}

}  // namespace

bool IsBootLabel(std::string_view key) {
  return std::ranges::any_of(kBootPrefixes, [&](std::string_view prefix) { return key.starts_with(prefix); });
}

const Shape* FindOnceBooted(const Inventory& inventory, const Demand& demand) {
  for (const Selector& term : demand.terms) {
    const auto is_boot = [](const Selector::Constraint& each) { return IsBootLabel(each.key); };
    if (std::ranges::none_of(term.constraints(), is_boot)) continue;
    Demand booted = demand;
    booted.terms = {term};
    for (const Selector::Constraint& each : term.constraints()) {
      if (is_boot(each)) booted.terms[0].Remove(each.key);
    }
    const std::vector<std::string>& products = NamedValues(term, label::kGpuProduct);
    if (products.empty()) {
      if (const Shape* shape = inventory.FindFit(booted, Scope::Launchable())) return shape;
    }
    for (const std::string& product : products) {
      booted.accelerator = AcceleratorType::Parse(product);
      if (!demand.accelerator.empty() && !demand.accelerator.Matches(booted.accelerator)) continue;
      const Shape* shape = inventory.FindFit(booted, Scope::Launchable());
      if (shape != nullptr && !IsMiscased(inventory, product)) return shape;
    }
  }
  return nullptr;
}

std::string FindDoubt(const Inventory& inventory, const Demand& demand) {
  if (!inventory.doubts().partial.empty()) return inventory.doubts().partial;
  for (const auto check : {UnsizedPool, UnseenNode, UnsettledDevices, UnseenResource, LabelsAfterBoot}) {
    if (std::string why = check(inventory, demand); !why.empty()) return why;
  }
  return {};
}

}  // namespace plimsoll
