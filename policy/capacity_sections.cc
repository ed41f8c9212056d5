#include "policy/capacity_sections.h"

#include <fmt/core.h>

#include <limits>
#include <set>

#include "codec/fields.h"
#include "model/text.h"
#include "policy/egress.h"
#include "policy/scalars.h"

namespace plimsoll {
namespace {

std::vector<Taint> ParseTaints(Value list) {
  for (const Value item : list.Items()) {
    item.AllowOnly({"key", "value", "effect"});
    CheckLabelKey(item.Require("key").View(), item["key"]);
    CheckLabelValue(item["value"]);
  }
  return DecodeTaints(list);
}

std::string UniqueName(Value item, std::set<std::string>& earlier) {
  const Value name = item.Require("name");
  if (name.View().empty()) name.Fail("must not be empty");
  if (!earlier.insert(name.Text()).second) name.Fail(Quoted(name.View()) + " is listed twice");
  return name.Text();
}

PoolPolicy::Reserve ParseReserve(Value section) {
  section.AllowOnly({"percent", "priority"});
  PoolPolicy::Reserve reserve;
  ReadPercent(section.Require("percent"), reserve.percent);
  double priority = 0;
  ReadNumber(section.Require("priority"), std::numeric_limits<int32_t>::min(), std::numeric_limits<int32_t>::max(),
             priority);
  reserve.priority = static_cast<int32_t>(priority);
  return reserve;
}

void ParsePerResource(Value section, bool is_cpu, Overcommit::PerResource& into) {
  section.AllowOnly({"reclaimThreshold", "policy", "batchThreshold", "midThreshold", "midStaticReservedPercent"});
  ReadPercent(section["reclaimThreshold"], into.reclaim_threshold);
  ReadPercent(section["midThreshold"], into.mid_threshold);
  ReadPercent(section["midStaticReservedPercent"], into.mid_static_reserved);
  if (section["batchThreshold"]) ReadPercent(section["batchThreshold"], into.batch_threshold.emplace());
  if (const Value basis = section["policy"]) {
    into.basis = static_cast<Overcommit::Basis>(ReadChoice(basis, {"usage", "request", "maxUsageRequest"}));
    if (is_cpu && into.basis == Overcommit::Basis::kRequest) basis.Fail("\"request\" applies to memory only");
  }
}

}  // namespace

Thresholds ParseThresholds(Value section, Thresholds inherited) {
  section.AllowOnly({"warning", "critical"});
  ReadPercent(section["warning"], inherited.warning);
  ReadPercent(section["critical"], inherited.critical);
  if (inherited.warning > inherited.critical) {
    section.Fail(fmt::format("warning ({}) is above critical ({})", inherited.warning, inherited.critical));
  }
  return inherited;
}

std::vector<Tier> ParseTiers(Value list, const Thresholds& inherited) {
  std::vector<Tier> tiers;
  std::set<std::string> names;
  for (const Value item : list.Items()) {
    item.AllowOnly({"name", "nodeSelector", "taints", "namespaces", "defaultFor", "thresholds", "egress"});
    Tier tier{.name = UniqueName(item, names),
              .node_selector = ReadLabels(item["nodeSelector"]),
              .taints = ParseTaints(item["taints"]),
              .namespaces = ReadNames(item["namespaces"]),
              .default_for = ReadNames(item["defaultFor"]),
              .egress = ParseEgress(item["egress"])};
    CheckLabelValue(item["name"]);
    if (item["thresholds"]) tier.thresholds = ParseThresholds(item["thresholds"], inherited);
    if (tiers.size() == Policy::kMaxTiers) item.Fail(fmt::format("more than {} tiers", Policy::kMaxTiers));
    tiers.push_back(std::move(tier));
  }
  return tiers;
}

std::vector<PoolPolicy> ParsePools(Value list, const Thresholds& inherited) {
  std::vector<PoolPolicy> pools;
  std::set<std::string> names;
  for (const Value item : list.Items()) {
    item.AllowOnly({"name", "labels", "taints", "instanceType", "allocatable", "maxNodes", "expectedNodes", "price",
                    "thresholds", "reserve", "maxPerPod"});
    PoolPolicy pool{.name = UniqueName(item, names),
                    .labels = ReadLabels(item["labels"]),
                    .taints = ParseTaints(item["taints"]),
                    .instance_type = item["instanceType"].Text(),
                    .allocatable = DecodeResources(item["allocatable"]),
                    .most_per_pod = DecodeResources(item["maxPerPod"])};
    CheckMemoryUnit(item["allocatable"][kMemory]);
    if (item["maxNodes"]) ReadCount(item["maxNodes"], pool.max_nodes.emplace());
    if (item["expectedNodes"]) ReadCount(item["expectedNodes"], pool.expected_nodes.emplace());
    ReadNumber(item["price"], 0, 1e6, pool.price);
    if (item["thresholds"]) pool.thresholds = ParseThresholds(item["thresholds"], inherited);
    if (item["reserve"]) pool.reserve = ParseReserve(item["reserve"]);
    if (pool.instance_type.empty() && pool.DeclaresNodes() &&
        (pool.allocatable.cpu == 0 || pool.allocatable.memory == 0)) {
      item["allocatable"].Fail("needs both cpu and memory, unless the pool has an instanceType");
    }
    if (!pool.DeclaresNodes() && !pool.taints.empty()) {
      item.Fail("a pool with taints needs instanceType or allocatable");
    }
    pools.push_back(std::move(pool));
  }
  return pools;
}

Overcommit ParseOvercommit(Value section) {
  section.AllowOnly(
      {"cpu", "memory", "midMode", "midUnallocatedPercent", "metricValidSeconds", "changeThreshold", "refreshSeconds"});
  Overcommit overcommit;
  ParsePerResource(section["cpu"], true, overcommit.cpu);
  ParsePerResource(section["memory"], false, overcommit.memory);
  overcommit.mid_static = section["midMode"] && ReadChoice(section["midMode"], {"dynamic", "static"}) == 1;
  ReadPercent(section["midUnallocatedPercent"], overcommit.mid_unallocated);
  ReadCount(section["metricValidSeconds"], overcommit.metric_valid_seconds);
  ReadPercent(section["changeThreshold"], overcommit.change_threshold);
  ReadCount(section["refreshSeconds"], overcommit.refresh_seconds);
  return overcommit;
}

}  // namespace plimsoll
