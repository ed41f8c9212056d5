#include "fit/boot_labels.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <array>

namespace plimsoll {
namespace {

constexpr auto kBootPrefixes = std::to_array<std::string_view>(
    {"nvidia.com/", "amd.com/", "beta.amd.com/", "feature.node.kubernetes.io/", "node.koordinator.sh/",
     "topology.ebs.csi.aws.com/", "topology.k8s.aws/network-node-layer", "vpc.amazonaws.com/", "k8s.io/cloud-provider",
     "karpenter.sh/registered", "karpenter.sh/initialized"});

bool SelectsBootLabel(const Selector& term) {
  return std::ranges::any_of(term.constraints(), IsBootLabel, &Selector::Constraint::key);
}

// A live node spells the product the same but for case, so a new one will not match either.
bool IsMiscased(const std::vector<std::string>& seen, const std::string& product) {
  return !std::ranges::binary_search(seen, product) &&
         std::ranges::any_of(seen, [&](const std::string& each) { return absl::EqualsIgnoreCase(each, product); });
}

// However many products a term lists, one for each accelerator that the cluster has is enough to try.
std::vector<AcceleratorType> TypesToTry(const Inventory& inventory, const std::vector<std::string>& products,
                                        const AcceleratorType& wanted) {
  if (products.empty()) return {wanted};
  const std::vector<std::string> seen = inventory.LabelValues(label::kGpuProduct);
  std::vector<AcceleratorType> named;
  for (const std::string& product : products) {
    AcceleratorType type = AcceleratorType::Parse(product);
    if ((wanted.empty() || wanted.Matches(type)) && !IsMiscased(seen, product)) named.push_back(std::move(type));
  }
  std::vector<AcceleratorType> types;
  for (const Accelerator& offered : inventory.accelerators()) {
    const auto match = std::ranges::find_if(
        named, [&](const AcceleratorType& each) { return offered.type.empty() || offered.type.Matches(each); });
    if (match != named.end() && std::ranges::find(types, *match) == types.end()) types.push_back(*match);
  }
  return types;
}

}  // namespace

bool IsBootLabel(std::string_view key) {
  return std::ranges::any_of(kBootPrefixes, [&](std::string_view prefix) { return key.starts_with(prefix); });
}

Selector WithoutBootLabels(const Selector& term) {
  Selector rest;
  for (const auto& [key, values] : term.constraints()) {
    if (!IsBootLabel(key)) rest.Add(key, values);
  }
  return rest;
}

bool AnyOnceBooted(const Inventory& inventory, const Demand& demand, const std::function<bool(const Demand&)>& test) {
  if (std::ranges::none_of(demand.terms, SelectsBootLabel)) return false;
  Demand booted = demand;
  for (const Selector& term : demand.terms) {
    if (!SelectsBootLabel(term)) continue;
    booted.terms = {WithoutBootLabels(term)};
    for (AcceleratorType& type : TypesToTry(inventory, term.NamedValues(label::kGpuProduct), demand.accelerator)) {
      booted.accelerator = std::move(type);
      if (test(booted)) return true;
    }
  }
  return false;
}

const Shape* FindOnceBooted(const Inventory& inventory, const Demand& demand) {
  const Shape* shape = nullptr;
  AnyOnceBooted(inventory, demand, [&](const Demand& booted) {
    shape = inventory.FindFit(booted, Scope::Launchable());
    return shape != nullptr;
  });
  return shape;
}

}  // namespace plimsoll
