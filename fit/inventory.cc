#include "fit/inventory.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "model/text.h"

namespace plimsoll {
namespace {

// Visits the shapes that `demand` selects, wherever the ceiling is `promising`, until `visit` returns true.
template <typename Promising, typename Visit>
const Shape* Walk(const ShapeGroup& group, const Demand& demand, Promising promising, Visit visit) {
  if (!promising(group.ceiling())) return nullptr;
  const MachineSet selected = group.Select(demand);
  if (selected.empty()) return nullptr;
  for (auto block = group.blocks().rbegin(); block != group.blocks().rend(); ++block) {
    uint64_t bits = selected[block->word];
    if (bits == 0 || !promising(block->ceiling)) continue;
    while (bits != 0) {
      const int bit = 63 - std::countl_zero(bits);
      bits ^= uint64_t{1} << bit;
      if (const Shape& shape = group.At(*block, bit); visit(shape)) return &shape;
    }
  }
  return nullptr;
}

// Shortfalls are fractions of the need, so that cores and bytes can be added.
struct Distance {
  double devices = 0;
  bool untolerated = false;
  double others = 0;

  auto operator<=>(const Distance&) const = default;
};

template <typename Offer>
Distance Measure(const Demand& demand, bool untolerated, Offer offer) {
  Distance distance{.untolerated = untolerated};
  demand.requests.ForEach([&](std::string_view resource, int64_t need) {
    const int64_t offered = std::max<int64_t>(offer(resource), 0);
    if (need <= offered) return;
    const bool is_device = resource.find('/') != std::string_view::npos && !IsReclaimed(resource);
    (is_device ? distance.devices : distance.others) += static_cast<double>(need - offered) / static_cast<double>(need);
  });
  return distance;
}

}  // namespace

Scope Scope::Live(std::function<bool(const Shape&)> shapes) {
  return {[](const ShapeGroup& group) { return group.pool().IsLive(); }, std::move(shapes)};
}

Scope Scope::Launchable(std::function<bool(const Shape&)> shapes) {
  return {[](const ShapeGroup& group) { return !group.pool().IsLive(); }, std::move(shapes)};
}

Inventory::Inventory(Groups groups, Doubts doubts) : groups_(std::move(groups)), doubts_(std::move(doubts)) {
  std::ranges::stable_sort(groups_, {}, [](const auto& group) {
    return std::pair(group->pool().IsLive(), std::string_view(group->pool().name));
  });
  using Identity = std::tuple<std::string_view, std::string_view, std::string_view, std::string_view>;
  std::map<Identity, const Accelerator*> largest;
  for (const auto& group : groups_) {
    for (const Accelerator& each : group->accelerators()) {
      const Accelerator*& kept = largest[{each.type.model, each.label_key, each.label_value, each.resource}];
      if (kept == nullptr || each.count > kept->count) kept = &each;
    }
    for (const std::string_view name : group->ceiling().Others()) {
      if (std::ranges::find(resources_, name) == resources_.end()) resources_.emplace_back(name);
    }
  }
  for (const auto& entry : largest) accelerators_.push_back(*entry.second);
  SortUnique(resources_);
}

const Shape* FindFitIn(const ShapeGroup& group, const Demand& demand, const std::function<bool(const Shape&)>& wanted) {
  if (!ToleratesAll(demand, group.pool().taints)) return nullptr;
  return Walk(
      group, demand, [&](const Ceiling& ceiling) { return ceiling.Holds(demand); },
      [&](const Shape& shape) { return Holds(shape, demand) && (!wanted || wanted(shape)); });
}

const Shape* Inventory::FindFit(const Demand& demand, const Scope& scope) const {
  for (const auto& group : groups_) {
    if (scope.groups && !scope.groups(*group)) continue;
    if (const Shape* found = FindFitIn(*group, demand, scope.shapes)) return found;
  }
  return nullptr;
}

void Inventory::ForEachFit(const Demand& demand, const std::function<void(const Shape&)>& visit) const {
  FindFit(demand, {.shapes = [&](const Shape& shape) {
            visit(shape);
            return false;
          }});
}

const Shape* Inventory::FindNearest(const Demand& demand, const Scope& scope) const {
  const Shape* nearest = nullptr;
  Distance best;
  for (const auto& group : groups_) {
    if (scope.groups && !scope.groups(*group)) continue;
    const bool untolerated = !ToleratesAll(demand, group->pool().taints);
    const auto promising = [&](const Ceiling& ceiling) {
      const auto offer = [&](std::string_view resource) { return ceiling.Offered(resource, demand.standing); };
      return nearest == nullptr || Measure(demand, untolerated, offer) < best;
    };
    Walk(*group, demand, promising, [&](const Shape& shape) {
      const auto offer = [&](std::string_view resource) { return Offered(shape, resource, demand.standing); };
      const Distance distance = Measure(demand, untolerated, offer);
      if ((nearest == nullptr || distance < best) && (!scope.shapes || scope.shapes(shape))) {
        nearest = &shape;
        best = distance;
      }
      return false;
    });
  }
  return nearest;
}

std::vector<std::string> Inventory::LabelValues(std::string_view key) const {
  std::vector<std::string> values;
  std::map<const MachineIndex*, MachineSet> in_use;
  for (const auto& group : groups_) {
    const std::vector<std::string>& declared = group->pool().labels.NamedValues(key);
    values.insert(values.end(), declared.begin(), declared.end());
    if (!group->index().HasKey(key)) continue;
    MachineSet& members = in_use.try_emplace(&group->index(), group->members()).first->second;
    for (size_t word = 0; word < members.size(); ++word) members[word] |= group->members()[word];
  }
  for (const auto& [index, members] : in_use) index->AddValues(key, members, values);
  SortUnique(values);
  return values;
}

}  // namespace plimsoll
