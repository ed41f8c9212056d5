// Each tier has a pool, accelerator pools are tainted, and a tier's instance types are alike.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analyzers/checks.h"
#include "cluster/demand.h"
#include "model/text.h"

namespace plimsoll {
namespace {

struct Hardware {
  std::set<std::string_view> kinds;  // "compute", "gpu", "neuron"
  std::set<std::string_view> architectures;
};

struct MappedTier {
  Tier tier;
  bool defined = false;
  std::vector<const SurveyedPool*> pools;
};

std::string_view HardwareKind(const Machine& machine) {
  const std::string_view resource = DeviceResourceOf(machine);
  if (resource.empty()) return "compute";
  return resource.starts_with("aws.amazon.com/neuron") ? "neuron" : "gpu";
}

void AddHardware(const SurveyedPool& pool, Hardware& hardware) {
  pool.ForEachShape([&](const Shape& shape) {
    hardware.kinds.insert(HardwareKind(*shape.machine));
    if (const auto arch = shape.machine->labels.Find(label::kArch)) hardware.architectures.insert(*arch);
  });
}

std::vector<std::string> Texts(const std::set<std::string_view>& items) { return {items.begin(), items.end()}; }

// A required tier that the policy does not define is known by the tier label or, if no pool has that, by its hardware.
std::vector<MappedTier> MapTiers(const Survey& survey) {
  std::vector<MappedTier> tiers;
  for (const Tier& tier : survey.policy.tiers) tiers.push_back({tier, true});
  for (const std::string& name : survey.policy.analysis.required_tiers) {
    if (survey.policy.FindTier(name) == nullptr) {
      tiers.push_back({{.name = name, .node_selector = {{label::kTier, name}}}});
    }
  }
  std::set<const SurveyedPool*> labelled;
  for (MappedTier& each : tiers) {
    for (const SurveyedPool& pool : survey.pools) {
      if (ServesTier(pool, each.tier)) each.pools.push_back(&pool);
    }
    labelled.insert(each.pools.begin(), each.pools.end());
  }
  for (MappedTier& each : tiers) {
    if (each.defined || !each.pools.empty()) continue;
    for (const SurveyedPool& pool : survey.pools) {
      Hardware hardware;
      AddHardware(pool, hardware);
      // A general pool that merely allows accelerators counts as compute, unless it has a tier of its own.
      const bool suits = each.tier.name == "compute"
                             ? !pool.IsForAccelerators() && (hardware.kinds.size() == 1 || !labelled.contains(&pool))
                             : pool.IsForAccelerators();
      if (suits && hardware.kinds.contains(each.tier.name)) each.pools.push_back(&pool);
    }
  }
  return tiers;
}

Observation OfTier(const Survey& survey, const MappedTier& mapped) {
  Observation seen{.subject = "Tier/" + mapped.tier.name};
  std::vector<std::string> names;
  Hardware hardware;
  for (const SurveyedPool* pool : mapped.pools) {
    names.push_back(pool->name);
    AddHardware(*pool, hardware);
  }
  seen.Set("pools", names);
  seen.Set("hardware", Texts(hardware.kinds));
  seen.Set("architectures", Texts(hardware.architectures));
  if (names.empty()) {
    if (IsUnreadable(survey.snapshot, Kind::kNodePool) || IsUnreadable(survey.snapshot, Kind::kNode)) {
      seen.Note(Severity::kInfo, "None of the pools that could be read serves this tier.");
    } else {
      seen.Note(Severity::kWarning, "No pool serves this tier.",
                mapped.defined ? "Give a pool the tier's labels, or remove the tier from the policy."
                               : "Add a pool, or leave the tier out of analysis.requiredTiers in the policy.");
    }
    return seen;
  }
  seen.Note(Severity::kOk, fmt::format("Served by {}.", Listed(names)));
  if (hardware.kinds.size() > 1) {
    seen.Note(Severity::kWarning, fmt::format("It mixes instance types for {}.", Listed(Texts(hardware.kinds))),
              "Narrow its pools to one kind of hardware.");
  }
  if (hardware.architectures.size() > 1) {
    seen.Note(Severity::kInfo, fmt::format("It mixes architectures ({}), so its images must run on each.",
                                           Listed(Texts(hardware.architectures))));
  }
  return seen;
}

void CheckAcceleratorTaints(const SurveyedPool& pool, bool in_accelerator_tier, Observation& seen) {
  const Shape* open = nullptr;
  pool.ForEachShape([&](const Shape& shape) {
    if (open == nullptr && shape.pool->taints.empty() && shape.machine->accelerator.Present()) open = &shape;
  });
  if (open == nullptr) return;
  const std::string taint = Describe(Taint{.key = std::string(DeviceResourceOf(*open->machine))});
  if (!pool.IsForAccelerators() && !in_accelerator_tier) {
    seen.Note(Severity::kWarning,
              fmt::format("It has no taint, yet can launch accelerator types such as {}.", TypeOrName(*open)),
              "Exclude those types, and give them a tainted pool of their own.");
    return;
  }
  seen.Note(Severity::kCritical,
            fmt::format("Its accelerator nodes, such as {}, have no taint that repels, so any pod can occupy {}them.",
                        open->machine->name, pool.launchable != nullptr ? "or launch " : ""),
            fmt::format("Add the taint {}.", taint));
}

void CheckTierTaints(const Tier& tier, const std::vector<Taint>& taints, Observation& seen) {
  const std::vector<Toleration> granted = TolerationsFor(tier.taints);
  for (const Taint& taint : taints) {
    if (Tolerates(granted, taint)) continue;
    seen.Note(Severity::kInfo,
              fmt::format("Tier {} adds no toleration for its taint {}.", Quoted(tier.name), Describe(taint)));
  }
  for (const Taint& taint : tier.taints) {
    if (!taint.Repels() || Tier{.taints = {taint}}.Includes({}, taints)) continue;
    seen.Note(Severity::kWarning, fmt::format("It lacks the taint {} of tier {}.", Describe(taint), Quoted(tier.name)),
              fmt::format("Add the taint {}.", Describe(taint)));
  }
}

Observation OfPool(const SurveyedPool& pool, const std::vector<MappedTier>& tiers) {
  Observation seen = pool.Blank();
  const std::vector<Taint>& taints = pool.groups.front()->pool().taints;
  std::vector<std::string> names;
  const std::vector<std::string> described = DescribeEach(taints);
  std::vector<const Tier*> defined;
  for (const MappedTier& each : tiers) {
    if (std::ranges::find(each.pools, &pool) == each.pools.end()) continue;
    names.push_back(each.tier.name);
    if (each.defined) defined.push_back(&each.tier);
  }
  seen.Note(Severity::kOk, fmt::format("In {}{}.", names.empty() ? "no tier" : "tier " + Listed(names),
                                       taints.empty() ? "" : ", tainted " + Listed(described)));
  const auto for_accelerators = [](const std::string& name) { return name == "gpu" || name == "neuron"; };
  CheckAcceleratorTaints(pool, std::ranges::any_of(names, for_accelerators), seen);
  for (const Tier* tier : defined) CheckTierTaints(*tier, taints, seen);
  seen.Set("tiers", names);
  seen.Set("taints", described);
  return seen;
}

}  // namespace

void AnalyzeTierMapping(const Survey& survey, const Observer& report) {
  const std::vector<MappedTier> tiers = MapTiers(survey);
  for (const MappedTier& tier : tiers) report(OfTier(survey, tier));
  for (const SurveyedPool& pool : survey.pools) report(OfPool(pool, tiers));
}

}  // namespace plimsoll
