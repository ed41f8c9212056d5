#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analyzers/capacity_json.h"
#include "cli/capacity_output.h"
#include "cli/output.h"
#include "model/quantity.h"
#include "model/text.h"

namespace plimsoll {
namespace {

using Row = std::vector<TextTable::Cell>;

void Heading(std::string_view title) { fmt::print("\n{}\n", Paint(title, Colour::kBold)); }

std::string OutOf(std::string_view resource, int64_t part, int64_t whole) {
  return Rounded(resource, part) + " / " + Rounded(resource, whole);
}

std::string Bar(int64_t part, int64_t whole) {
  if (whole <= 0) return "";
  constexpr int kWidth = 20;
  const double share = static_cast<double>(part) / static_cast<double>(whole);
  std::string bar;
  for (int i = 0; i < kWidth; ++i) bar += i < std::round(share * kWidth) ? "█" : "·";
  return fmt::format("{} {:3.0f}%", bar, share * 100);
}

void PrintTotals(const CapacityReport& report, const std::vector<std::string>& resources) {
  TextTable table({"RESOURCE", "ALLOCATABLE>", "REQUESTS>", "", "QUOTAS>", "", "STRANDED>"});
  for (const std::string& each : resources) {
    const int64_t total = report.allocatable.resources.Get(each);
    const int64_t requests = report.requests.resources.Get(each);
    int64_t quotas = 0;
    for (const TenantRow& tenant : report.tenants) {
      if (const auto quota = tenant.quota.find(each); quota != tenant.quota.end()) {
        quotas = SaturatingAdd(quotas, quota->second);
      }
    }
    table.Add({each, Rounded(each, total), Rounded(each, requests), Bar(requests, total), Rounded(each, quotas),
               Bar(quotas, total)});
  }
  for (const auto& [type, total] : report.allocatable.accelerators) {
    const int64_t requests = report.requests.Devices(type);
    table.Add({"type " + type, std::to_string(total), std::to_string(requests), Bar(requests, total), "", "",
               std::to_string(report.stranded.Devices(type))});
  }
  table.Print();
}

std::string ByType(const Amounts& amounts) {
  std::vector<std::string> items;
  for (const auto& [type, devices] : amounts.accelerators) items.push_back(fmt::format("{} {}", devices, type));
  return Listed(items);
}

void PrintTenants(const CapacityReport& report, const std::vector<std::string>& resources) {
  Heading("Tenants (requests / quota)");
  std::vector<std::string> headings = {"TENANT"};
  for (const std::string& each : resources) headings.push_back(Printable(each) + ">");
  headings.insert(headings.end(), {"ACCELERATORS", "PENDING PODS>", "COST/H>"});
  TextTable table(headings);
  bool any_partial = false;
  for (const TenantRow& tenant : report.tenants) {
    Row row = {tenant.name};
    for (const std::string& each : resources) {
      const int64_t requests = tenant.requests.resources.Get(each);
      const auto quota = tenant.quota.find(each);
      const bool partial = std::ranges::count(tenant.partial_quota, each) > 0;
      any_partial |= partial;
      row.emplace_back(quota == tenant.quota.end() ? Rounded(each, requests) + " / -"
                                                   : OutOf(each, requests, quota->second) + (partial ? "+" : ""));
    }
    row.insert(row.end(), {ByType(tenant.requests), std::to_string(tenant.pending.pods),
                           fmt::format("${:.2f}", tenant.hourly_cost)});
    table.Add(std::move(row));
  }
  table.Print();
  if (any_partial) fmt::print("+ Some of the tenant's namespaces have no such quota.\n");
  const std::vector<std::string> dates(report.prices_dates.begin(), report.prices_dates.end());
  fmt::print("Nodes cost ${:.2f} an hour, of which ${:.2f} is idle{}.{}\n", report.hourly_cost, report.idle_cost,
             dates.empty() ? "" : ", at on-demand prices of " + Printable(Listed(dates)),
             report.unpriced_nodes > 0 ? " No price for " + Counted(report.unpriced_nodes, "node") + "." : "");
}

std::string Describe(const std::optional<Launchable>& launchable) {
  if (!launchable) return "-";
  const Machine& machine = *launchable->shape->machine;
  const std::string type =
      machine.name + (machine.accelerator.count > 0
                          ? fmt::format(" ({} {} each)", machine.accelerator.count, AcceleratorName(machine))
                          : "");
  return launchable->nodes ? fmt::format("{} x {}", *launchable->nodes, type) : "no limit, up to " + type;
}

void PrintPools(const CapacityReport& report) {
  Heading("Pools");
  TextTable table({"POOL", "NODES>", "FULLEST", "USED>", "", "AGAINST", "STATE", "CAN STILL LAUNCH"});
  for (const PoolRow& pool : report.pools) {
    const PoolLoad& load = pool.load;
    const std::string_view state = pool.Severity();
    const Colour colour = state == "ok" ? Colour::kGreen : state == "warning" ? Colour::kYellow : Colour::kRed;
    table.Add({pool.name,
               std::to_string(pool.nodes),
               load.resource,
               OutOf(load.resource, load.used, load.limit),
               Bar(load.used, load.limit),
               load.against_limits ? "limit" : "allocatable",
               {state, colour},
               Describe(pool.launchable)});
  }
  table.Print();
}

void PrintLargestJobs(const CapacityReport& report) {
  Heading("Largest job that fits now");
  TextTable table({"ACCELERATOR", "DEVICES>", "CPU>", "MEMORY>", "NODE"});
  for (const LargestJob& job : report.largest_jobs) {
    table.Add({job.accelerator.empty() ? "none" : job.accelerator, std::to_string(job.devices),
               FormatAmount(kCpu, job.cpu), FormatAmount(kMemory, job.memory),
               job.state != nullptr ? job.state->node->name : "(no room)"});
  }
  table.Print();
}

std::string LabelsOf(const Node& node, bool all) {
  std::vector<std::string> labels;
  for (const auto& [key, value] : node.labels.Entries()) {
    if (all || (key != label::kHostname && key != label::kNodePool)) labels.push_back(fmt::format("{}={}", key, value));
  }
  // Kubernetes' own labels say the least, so they are the ones cut.
  std::stable_partition(labels.begin(), labels.end(),
                        [](const std::string& each) { return each.find("kubernetes.io/") == std::string::npos; });
  return Listed(labels, all ? labels.size() : 2);
}

void PrintWorkers(const CapacityReport& report, bool all_labels) {
  Heading("Workers (requests / allocatable)");
  TextTable table({"NODE", "POOL", "CPU>", "MEMORY>", "ACCELERATORS", "LABELS"});
  for (const NodeRow& row : report.nodes) {
    const Node& node = *row.state->node;
    const auto use = [&](std::string_view resource) {
      return OutOf(resource, row.state->requested.Get(resource), node.allocatable.Get(resource));
    };
    std::string devices(AcceleratorName(node));
    if (!devices.empty()) devices = fmt::format("{} {}", use(node.accelerator.resource), devices);
    if (row.stranded > 0) devices += fmt::format(", {} stranded", row.stranded);
    table.Add({node.name + (row.schedulable ? "" : " (unschedulable)"), row.state->pool, use(kCpu), use(kMemory),
               devices, LabelsOf(node, all_labels)});
  }
  table.Print();
}

void PrintOvercommit(const CapacityReport& report) {
  Heading("Reclaimable for batch and mid pods");
  std::vector<std::string> headings = {"NODE", "ZONE", "RESOURCE"};
  for (const NamedTerm& term : kReclaimTerms) headings.push_back(std::string(term.name) + ">");
  TextTable table(headings);
  std::map<NodeReclaim::Metric, std::vector<std::string>> without;
  for (const NodeRow& each : report.nodes) {
    const std::string& name = each.state->node->name;
    if (!each.reclaim.Valid()) {
      without[each.reclaim.metric].push_back(name);
      continue;
    }
    ForEachTermRow(each.reclaim, [&](const std::string& zone, std::string_view resource, const ReclaimTerms& terms) {
      Row row = {name, zone, resource};
      for (const NamedTerm& term : kReclaimTerms) row.emplace_back(Rounded(resource, terms.*term.field));
      table.Add(std::move(row));
    });
  }
  if (std::ranges::any_of(report.nodes, [](const NodeRow& each) { return each.reclaim.Valid(); })) table.Print();
  for (const auto& [metric, names] : without) {
    fmt::print("None where the metric is {}: {}\n", Name(metric), Printable(Listed(names)));
  }
}

}  // namespace

std::vector<std::string> ReportedResources(const CapacityReport& report) {
  std::set<std::string> devices;
  const auto note = [&](const auto& amounts) {
    for (const auto& each : amounts) {
      if (IsAcceleratorResource(each.first)) devices.insert(each.first);
    }
  };
  note(report.allocatable.resources.others);
  for (const TenantRow& tenant : report.tenants) {
    note(tenant.pending.others);
    note(tenant.quota);
  }
  std::vector<std::string> resources = {std::string(kCpu), std::string(kMemory)};
  resources.insert(resources.end(), devices.begin(), devices.end());
  return resources;
}

void PrintCapacity(const CapacityReport& report, bool all_labels) {
  const std::string all = Counted(report.all_nodes, "node");
  const bool filtered = report.nodes.size() != report.all_nodes;
  fmt::print("{}\n", Paint("Capacity of " + (filtered ? fmt::format("{} of {}", report.nodes.size(), all) : all),
                           Colour::kBold));
  const std::vector<std::string> resources = ReportedResources(report);
  PrintTotals(report, resources);
  if (!report.tenants.empty()) PrintTenants(report, resources);
  if (!report.pools.empty()) PrintPools(report);
  if (report.nodes.empty()) return;
  PrintLargestJobs(report);
  PrintWorkers(report, all_labels);
  PrintOvercommit(report);
}

}  // namespace plimsoll
