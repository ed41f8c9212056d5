#include "webhook/wording.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"

namespace plimsoll {

std::string Origin::Text() const {
  if (source == "nodeName") return "nodeName " + Quoted(requirement.values[0]);
  return fmt::format("{} ({})", Printable(Describe(requirement)), source);
}

std::vector<Origin> RequirementsOf(const Case& given) {
  std::vector<Origin> origins;
  const auto add = [&](const Requirements& requirements, const std::string& source) {
    for (const Requirement& each : requirements) origins.push_back({each, source});
  };
  const Placement& placement = *given.pod.placement;
  if (given.demand.bound) add({{std::string(label::kNodeName), Operator::kIn, {given.pod.node}}}, "nodeName");
  if (const Tier* tier = NamedTier(given.policy, given.pod)) {
    add(RequireAll(tier->node_selector), "tier " + Quoted(tier->name));
  }
  add(RequireAll(placement.node_selector), "nodeSelector");
  if (placement.affinity) {
    const auto term = std::ranges::find_if(*placement.affinity, [](const Requirements& each) { return !each.empty(); });
    if (term != placement.affinity->end()) add(*term, "affinity");
  }
  return origins;
}

std::string DescribeNeed(const Demand& demand, std::string_view resource) {
  const auto amount = [&](int64_t value) { return FormatAmount(resource, value, Round::kUp); };
  const int64_t need = demand.requests.Get(resource);
  const int64_t added = demand.Added(resource);
  if (added == 0 || added >= need) return amount(need);
  std::string sum = amount(need - added);
  if (const int64_t sidecars = demand.sidecars.Get(resource)) sum += fmt::format(" + {} sidecars", amount(sidecars));
  if (const int64_t overhead = demand.overhead.Get(resource)) sum += fmt::format(" + {} overhead", amount(overhead));
  return fmt::format("{} = {}", sum, amount(need));
}

std::string ChooseFrom(std::string_view typed, const std::vector<std::string>& choices, std::string_view lead_in) {
  if (choices.empty()) return fmt::format("{} none; remove it.", lead_in);
  const std::string meant = Closest(typed, choices);
  return fmt::format("{}{} {}.", meant.empty() ? "" : "Did you mean " + Quoted(meant) + "? ", lead_in,
                     Printable(Listed(choices, 12)));
}

std::vector<std::string> OfferedTypes(const Inventory& inventory, std::string_view resource) {
  std::vector<std::string> types;
  for (const Accelerator& each : inventory.accelerators()) {
    if (!each.type.empty() && (resource.empty() || each.resource == resource)) types.push_back(each.type.model);
  }
  SortUnique(types);
  return types;
}

bool OffersType(const Inventory& inventory, const AcceleratorType& type) {
  return std::ranges::any_of(inventory.accelerators(),
                             [&](const Accelerator& each) { return each.type.Matches(type); });
}

std::vector<std::string> UsableTiers(const Case& given) {
  std::vector<std::string> names;
  for (const Tier& tier : given.policy.tiers) {
    if (given.policy.MayUse(tier, given.subject)) names.push_back(tier.name);
  }
  return names;
}

const Tier* ForbiddenTierOf(const Policy& policy, const Subject& subject, const Shape& shape) {
  const auto found = std::ranges::find_if(
      policy.tiers, [&](const Tier& tier) { return !policy.MayUse(tier, subject) && InTier(tier, shape); });
  return found == policy.tiers.end() ? nullptr : &*found;
}

bool InForbiddenTier(const Case& given, const Shape& shape) {
  return ForbiddenTierOf(given.policy, given.subject, shape) != nullptr;
}

}  // namespace plimsoll
