#include "analyzers/planning/variants.h"

#include <fmt/core.h>

#include <algorithm>

#include "cluster/node_pool_shapes.h"
#include "cluster/pool_basics.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll::planning {
namespace {

constexpr size_t kMostVariants = 1024;

}  // namespace

Variants::Variants(const Problem& problem) : snapshot_(problem.snapshot), daemons_(DaemonsOf(snapshot_)) {
  interests_[std::string(label::kZone)];
  for (const std::string& key : problem.topology_keys) interests_[key];
  for (const Profile& profile : problem.profiles) {
    for (const Selector& term : profile.demand.terms) Note(term);
  }
  for (const Daemon& daemon : daemons_) {
    for (const Selector& term : daemon.demand.terms) Note(term);
  }
  snapshot_.overlays.ForEach([&](const NodeOverlay& overlay) { Note(Selector(overlay.requirements)); });
  for (auto& [key, interest] : interests_) {
    for (const LiveNode& live : problem.live) {
      if (const auto value = live.state->node->labels.Find(key)) interest.values.emplace_back(*value);
    }
    SortUnique(interest.values);
  }
}

void Variants::Note(const Selector& selector) {
  for (const auto& [key, values] : selector.constraints()) {
    Interest& interest = interests_[key];
    interest.wanted.push_back(values);
    const std::vector<std::string>* named = values.Finite() != nullptr ? values.Finite() : values.Excluded();
    if (named != nullptr) interest.values.insert(interest.values.end(), named->begin(), named->end());
  }
}

Requirements Variants::Choices(const std::string& key, const ValueSet& allowed) const {
  const Interest& interest = interests_.at(key);
  std::vector<std::string> values = allowed.Finite() != nullptr ? *allowed.Finite() : interest.values;
  std::erase_if(values, [&](const std::string& value) { return !allowed.Allows(value); });
  // Reserved capacity exists only where somebody bought it.
  if (key == label::kCapacityType && values.size() > 1 && !std::ranges::binary_search(interest.values, "reserved")) {
    std::erase(values, "reserved");
  }
  Requirements choices;
  if (allowed.Finite() == nullptr && !values.empty()) {
    // A zone that nobody has named is the last resort; for any other label, no particular value is the usual case.
    const ValueSet known(Operator::kIn, values);
    const auto unmet = [&](const ValueSet& wanted) { return !wanted.Intersects(known) && wanted.Intersects(allowed); };
    if (key != label::kZone || std::ranges::any_of(interest.wanted, unmet)) {
      choices.push_back({key, Operator::kNotIn, values});
    }
  }
  for (const std::string& value : values) choices.push_back({key, Operator::kIn, {value}});
  return choices;
}

std::shared_ptr<const ShapeGroup> Variants::Narrowed(const std::shared_ptr<const ShapeGroup>& group,
                                                     const Requirements& choices) const {
  if (group->pool().source == Pool::Source::kKarpenter) {
    NodePool narrowed = *snapshot_.node_pools.Find(group->pool().name);
    narrowed.nodes.requirements.insert(narrowed.nodes.requirements.end(), choices.begin(), choices.end());
    return BuildNodePool(snapshot_, narrowed, daemons_);
  }
  Pool pool = group->pool();
  pool.labels.Add(choices);
  return std::make_shared<const ShapeGroup>(
      std::move(pool), std::shared_ptr<const MachineIndex>(group, &group->index()), group->shapes(), daemons_);
}

std::vector<Variant> Variants::Of(const std::shared_ptr<const ShapeGroup>& group) const {
  std::vector<Requirements> combinations(1);
  for (const auto& [key, allowed] : group->pool().labels.constraints()) {
    const bool shown = key == label::kZone || key == label::kCapacityType;
    const bool settled = allowed.Finite() != nullptr && allowed.Finite()->size() == 1;
    if (!interests_.contains(key) || (settled && !shown)) continue;
    const Requirements choices = Choices(key, allowed);
    if (choices.empty()) continue;
    if (combinations.size() * choices.size() > kMostVariants) {
      throw InputError(
          fmt::format("the pods' selectors split pool {} more than {} ways, last by {}; plan fewer at once",
                      Quoted(group->pool().name), kMostVariants, Quoted(key)));
    }
    for (const Requirements& earlier : std::exchange(combinations, {})) {
      for (const Requirement& choice : choices) combinations.emplace_back(earlier).push_back(choice);
    }
  }

  std::vector<Variant> variants;
  for (const Requirements& choices : combinations) {
    std::vector<Labels::Entry> chosen;
    for (const Requirement& choice : choices) {
      if (choice.op == Operator::kIn) chosen.emplace_back(choice.key, choice.values[0]);
    }
    Variant variant{choices.empty() ? group : Narrowed(group, choices), Labels(chosen)};
    // The two spellings of the zone label can be given values that disagree.
    if (variant.group->pool().labels.IsSatisfiable()) variants.push_back(std::move(variant));
  }
  return variants;
}

}  // namespace plimsoll::planning
