#include "analyzers/capacity_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "analyzers/observation.h"

namespace plimsoll {
namespace {

using Json = nlohmann::ordered_json;

Json ToJson(const Limits& limits) {
  Json json = Json::object();
  for (const auto& [resource, limit] : limits) json[resource] = AmountJson(resource, limit);
  return json;
}

Json ToJson(const TenantRow& tenant) {
  return {{"name", tenant.name},
          {"namespaces", tenant.namespaces},
          {"requests", AmountsJson(tenant.requests.resources)},
          {"accelerators", ToJson(tenant.requests.accelerators)},
          {"pending", AmountsJson(tenant.pending)},
          {"quota", ToJson(tenant.quota)},
          {"partialQuota", tenant.partial_quota},
          {"hourlyCost", Tidy(tenant.hourly_cost)}};
}

Json ToJson(const Launchable& launchable) {
  const Machine& machine = *launchable.shape->machine;
  return {{"instanceType", machine.name},
          {"nodes", launchable.nodes ? Json(*launchable.nodes) : Json()},
          {"allocatable", AmountsJson(launchable.shape->allocatable)},
          {"accelerator", AcceleratorName(machine)},
          {"devices", machine.accelerator.count}};
}

Json ByType(const Amounts& allocatable, const Amounts& requests) {
  Json json = Json::object();
  for (const auto& [type, devices] : allocatable.accelerators) {
    json[type] = {{"allocatable", devices}, {"requests", requests.Devices(type)}};
  }
  return json;
}

Json ToJson(const PoolRow& pool) {
  const PoolLoad& load = pool.load;
  return {{"name", pool.name},
          {"nodes", pool.nodes},
          {"allocatable", AmountsJson(pool.allocatable.resources)},
          {"requests", AmountsJson(pool.requests.resources)},
          {"accelerators", ByType(pool.allocatable, pool.requests)},
          {"limits", ToJson(pool.limits)},
          {"load",
           {{"percent", std::round(load.percent * 10) / 10},
            {"resource", load.resource},
            {"used", AmountJson(load.resource, load.used)},
            {"limit", AmountJson(load.resource, load.limit)},
            {"againstLimits", load.against_limits}}},
          {"thresholds", {{"warning", pool.thresholds.warning}, {"critical", pool.thresholds.critical}}},
          {"severity", pool.Severity()},
          {"launchable", pool.launchable ? ToJson(*pool.launchable) : Json()}};
}

Json ToJson(const LargestJob& job) {
  return {{"accelerator", job.accelerator},
          {"node", job.state != nullptr ? Json(job.state->node->name) : Json()},
          {"devices", job.devices},
          {"cpu", AmountJson(kCpu, job.cpu)},
          {"memory", job.memory}};
}

Json ToJson(std::string_view resource, const ReclaimTerms& terms, bool details) {
  Json json = Json::object();
  for (const auto& [name, field] : kReclaimTerms) {
    if (details || field == &ReclaimTerms::batch || field == &ReclaimTerms::mid) {
      json[std::string(name)] = AmountJson(resource, terms.*field);
    }
  }
  return json;
}

Json ToJson(const NodeReclaim& reclaim, bool details) {
  Json json = Json::object();
  json["metric"] = Name(reclaim.metric);
  json["cpu"] = ToJson(kCpu, reclaim.whole.cpu, details && reclaim.Valid());
  json["memory"] = ToJson(kMemory, reclaim.whole.memory, details && reclaim.Valid());
  if (!details) return json;
  json["source"] = Name(reclaim.origin);
  json["measuredAt"] = reclaim.measured;
  Json& zones = json["zones"] = Json::array();
  for (const Reclaim& zone : reclaim.zones) {
    zones.push_back(
        {{"name", zone.zone}, {"cpu", ToJson(kCpu, zone.cpu, true)}, {"memory", ToJson(kMemory, zone.memory, true)}});
  }
  return json;
}

template <typename Row>
Json ToJson(const std::vector<Row>& rows) {
  Json list = Json::array();
  for (const Row& row : rows) list.push_back(ToJson(row));
  return list;
}

}  // namespace

Json SummaryJson(const CapacityReport& report) {
  Json accelerators = ByType(report.allocatable, report.requests);
  for (const NodeRow& row : report.nodes) {
    const Node& node = *row.state->node;
    const auto type = accelerators.find(AcceleratorName(node));
    if (type == accelerators.end() || type->contains("resource")) continue;
    (*type)["resource"] = node.accelerator.resource;
    (*type)["stranded"] = report.stranded.Devices(type.key());
  }
  return {{"capacity", AmountsJson(report.capacity.resources)},
          {"allocatable", AmountsJson(report.allocatable.resources)},
          {"requests", AmountsJson(report.requests.resources)},
          {"accelerators", std::move(accelerators)},
          {"reclaimable",
           {{"batch", AmountsJson(Resources{.cpu = report.reclaimable.Get(kBatchCpu),
                                            .memory = report.reclaimable.Get(kBatchMemory)})},
            {"mid", AmountsJson(Resources{.cpu = report.reclaimable.Get(kMidCpu),
                                          .memory = report.reclaimable.Get(kMidMemory)})}}},
          {"largestJobs", ToJson(report.largest_jobs)},
          {"cost",
           {{"hourly", Tidy(report.hourly_cost)},
            {"idle", Tidy(report.idle_cost)},
            {"unpricedNodes", report.unpriced_nodes},
            {"pricesDates", report.prices_dates}}},
          {"at", report.at},
          {"allNodes", report.all_nodes},
          {"tenants", ToJson(report.tenants)},
          {"pools", ToJson(report.pools)}};
}

Json NodeJson(const NodeRow& row, bool details) {
  const NodeState& state = *row.state;
  const Node& node = *state.node;
  Json json = Json::object();
  json["name"] = node.name;
  json["pool"] = state.pool;
  json["schedulable"] = row.schedulable;
  json["allocatable"] = AmountsJson(node.allocatable);
  json["requests"] = AmountsJson(state.requested);
  if (const std::string_view type = AcceleratorName(node); !type.empty()) {
    json["accelerator"] = {{"type", type}, {"resource", node.accelerator.resource}, {"stranded", row.stranded}};
  }
  json["hourlyCost"] = Tidy(state.price);
  json["overcommit"] = ToJson(row.reclaim, details);
  if (!details) return json;
  json["capacity"] = AmountsJson(node.capacity);
  Json& labels = json["labels"] = Json::object();
  for (const auto& [key, value] : node.labels.Entries()) labels[std::string(key)] = value;
  return json;
}

}  // namespace plimsoll
