// The pod reaches a tier that its namespace may not use: by label, by selector or nodeName, or by tolerating the
// tier's taints. A pod that merely could land on an untainted tier passes, and the extender keeps it away.
#include <fmt/core.h>

#include <algorithm>

#include "fit/doubts.h"
#include "model/text.h"
#include "webhook/rules/checks.h"
#include "webhook/wording.h"

namespace plimsoll {
namespace {

struct Route {
  std::string how;
  std::string undo;
};

const Shape* FindInside(const Tier& tier, const Inventory& inventory, Demand demand) {
  demand.RequireLabels(tier.node_selector);
  const auto has_its_taints = [&](const ShapeGroup& group) { return tier.Includes({}, group.pool().taints); };
  return inventory.FindFit(demand, tier.node_selector.empty() ? Scope{has_its_taints} : Scope{});
}

const Shape* FindOutside(const Tier& tier, const Inventory& inventory, const Demand& demand) {
  if (tier.node_selector.empty()) {
    return inventory.FindFit(demand,
                             {[&](const ShapeGroup& group) { return !tier.Includes({}, group.pool().taints); }});
  }
  for (Requirement each : RequireAll(tier.node_selector)) {
    each.op = Operator::kNotIn;
    Demand outside = demand;
    outside.Require({each});
    if (const Shape* shape = inventory.FindFit(outside)) return shape;
  }
  return nullptr;
}

// By the selectors alone, which holds even when the view of the cluster does not.
bool SelectsItsLabels(const Tier& tier, const Demand& demand) {
  const Selector wanted(RequireAll(tier.node_selector));
  const auto confined = [&](const Selector& term) {
    return std::ranges::all_of(wanted.constraints(), [&](const Selector::Constraint& each) {
      return term.Find(each.key) != nullptr && term.Find(each.key)->IsSubsetOf(each.values);
    });
  };
  return !tier.node_selector.empty() && !demand.ContradictsItself() && std::ranges::all_of(demand.terms, confined);
}

bool IsConfined(const Tier& tier, const Case& given) {
  if (SelectsItsLabels(tier, given.demand)) return true;
  if (given.fit.Fits()) {
    return InTier(tier, *given.fit.shape) && FindOutside(tier, given.inventory, given.demand) == nullptr &&
           (given.demand.bound || FindDoubt(given.inventory, given.demand).empty());
  }
  // A pod that is short of only a toleration must not be told to add one that leads here.
  return given.Never() && given.fit.shape != nullptr && given.fit.mismatch.shortfalls.empty() &&
         InTier(tier, *given.fit.shape);
}

// A taint that the tier lists with no value stands for any value.
bool Opens(const Toleration& toleration, const Taint& taint) {
  return Tolerates({toleration}, {taint.key, taint.value.empty() ? toleration.value : taint.value, taint.effect});
}

// The pod's own tier holds it to other labels, and is what gives it the tolerations.
bool SharesTaintsWithOwnTier(const Tier& tier, const Case& given) {
  const Tier* own = NamedTier(given.policy, given.pod);
  if (own == nullptr || own->node_selector.empty() || tier.node_selector.empty()) return false;
  const std::vector<Toleration> granted = TolerationsFor(own->taints);
  return std::ranges::all_of(tier.taints,
                             [&](const Taint& taint) { return !taint.Repels() || Tolerates(granted, taint); });
}

bool ToleratesItsWayIn(const Tier& tier, const Case& given) {
  const auto tolerated = [&](const Taint& taint) {
    return !taint.Repels() || std::ranges::any_of(given.demand.tolerations, [&](const Toleration& each) {
      return (each.key.empty() || each.key == taint.key) && Opens(each, taint);
    });
  };
  if (std::ranges::none_of(tier.taints, &Taint::Repels) || !std::ranges::all_of(tier.taints, tolerated)) return false;
  if (FindInside(tier, given.inventory, given.demand) != nullptr) return true;
  const Inventory::Doubts& doubts = given.inventory.doubts();
  if (doubts.blind.empty() && FindInside(tier, given.inventory, Demand().IgnoringTaints()) != nullptr) return false;
  // With no shapes of the tier to ask: can any term be met on its labels? A node named outright is taken on trust.
  const Selector wanted(RequireAll(tier.node_selector));
  return !given.demand.bound && !SharesTaintsWithOwnTier(tier, given) &&
         std::ranges::any_of(given.demand.terms, [&](const Selector& term) { return term.Intersects(wanted); });
}

std::optional<Route> RouteInto(const Tier& tier, const Case& given) {
  if (NamedTier(given.policy, given.pod) == &tier) {
    return Route{"by its label", fmt::format("Remove the label {}", label::kTier)};
  }
  // Node agents belong on every node.
  if (given.workload.IsDaemon() && !given.demand.WantsDevices()) return std::nullopt;
  if (IsConfined(tier, given)) {
    if (given.demand.bound) return Route{"through nodeName", "Remove nodeName"};
    return Route{"because only its nodes meet the pod's selectors and requests", "Change those"};
  }
  if (!ToleratesItsWayIn(tier, given)) return std::nullopt;
  const auto toleration = std::ranges::find_if(given.demand.tolerations, [&](const Toleration& each) {
    return std::ranges::any_of(tier.taints, [&](const Taint& taint) { return Opens(each, taint); });
  });
  return Route{"by tolerating " + Describe(tier.taints[0]), "Remove or narrow the toleration " + Describe(*toleration)};
}

}  // namespace

std::optional<Problem> TierForbidden(const Case& given) {
  for (const Tier& tier : given.policy.tiers) {
    if (given.policy.MayUse(tier, given.subject)) continue;
    const std::optional<Route> route = RouteInto(tier, given);
    if (!route) continue;
    const std::vector<std::string> usable = UsableTiers(given);
    return Problem{fmt::format("namespace {} may not use tier {}, which the pod reaches {}.", Quoted(given.pod.ns),
                               Quoted(tier.name), route->how),
                   fmt::format("{}, {}or ask for the namespace to be added to the tier.", route->undo,
                               usable.empty() ? "" : fmt::format("use tier {}, ", Listed(usable)))};
  }
  return std::nullopt;
}

}  // namespace plimsoll
