#include "analyzers/survey.h"

#include <algorithm>
#include <map>

#include "cluster/demand.h"

namespace plimsoll {

void SurveyedPool::ForEachShape(const std::function<void(const Shape&)>& visit) const {
  for (const auto& group : groups) std::ranges::for_each(group->shapes(), std::cref(visit));
}

void SurveyedPool::ForEachNode(const std::function<void(const Node&)>& visit) const {
  for (const auto& group : groups) {
    if (!group->pool().IsLive()) continue;
    for (const Shape& shape : group->shapes()) visit(*shape.AsNode());
  }
}

bool SurveyedPool::IsForAccelerators() const {
  const auto has_some = [](const Shape& shape) { return shape.machine->accelerator.Present(); };
  return std::ranges::any_of(groups, [&](const auto& group) {
    return group->pool().IsLive() ? std::ranges::any_of(group->shapes(), has_some)
                                  : !group->shapes().empty() && std::ranges::all_of(group->shapes(), has_some);
  });
}

Observation SurveyedPool::Blank() const {
  return {.subject = (node_pool != nullptr ? "NodePool/" : "Pool/") + name, .pool = name};
}

std::vector<SurveyedPool> SurveyPools(const Snapshot& snapshot) {
  std::map<std::string_view, SurveyedPool> by_name;
  for (const auto& group : snapshot.inventory->groups()) {
    SurveyedPool& pool = by_name[group->pool().name];
    pool.name = group->pool().name;
    pool.node_pool = snapshot.node_pools.Find(pool.name);
    if (!group->pool().IsLive()) pool.launchable = group.get();
    pool.groups.push_back(group);
  }
  std::vector<SurveyedPool> pools;
  pools.reserve(by_name.size());
  for (auto& entry : by_name) pools.push_back(std::move(entry.second));
  return pools;
}

bool IsUnreadable(const Snapshot& snapshot, Kind kind) {
  const Source source = snapshot.SourceOf(kind);
  return source == Source::kForbidden || source == Source::kLoading || source == Source::kStale;
}

bool ServesTier(const SurveyedPool& pool, const Tier& tier) {
  Demand labelled;
  labelled.RequireLabels(tier.node_selector);
  return std::ranges::any_of(pool.groups, [&](const auto& group) {
    if (group->shapes().empty()) return false;
    return tier.node_selector.empty() ? InTier(tier, group->shapes().front()) : !group->Select(labelled).empty();
  });
}

std::string_view DeviceResourceOf(const Machine& machine) {
  const Accelerator& accelerator = machine.accelerator;
  if (!accelerator.Present()) return {};
  return accelerator.resource.empty() ? UsualResource(accelerator.type) : accelerator.resource;
}

std::string TypeOrName(const Shape& shape) {
  return std::string(shape.machine->labels.Find(label::kInstanceType).value_or(shape.machine->name));
}

}  // namespace plimsoll
