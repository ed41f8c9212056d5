#include "analyzers/capacity.h"

#include <algorithm>
#include <tuple>

#include "analyzers/shares.h"
#include "model/quantity.h"

namespace plimsoll {
namespace {

bool IsSchedulable(const Node& node) {
  const auto is_cordon = [](const Taint& taint) { return taint.key == "node.kubernetes.io/unschedulable"; };
  return node.ready && !node.deleting && std::ranges::none_of(node.taints, is_cordon);
}

// The most free devices that jobs of any one of the cluster's sizes could take is what is not stranded.
int64_t StrandedOn(const NodeState& state, const JobMix& mix) {
  const std::string& resource = state.node->accelerator.resource;
  const Resources free = state.Free();
  const int64_t devices = IdleDevices(state);
  if (devices == 0 || free.pods <= 0 || free.cpu <= 0 || free.memory <= 0) return devices;
  std::optional<int64_t> usable;
  for (const auto& [job, share] : mix) {
    if (job.resource != resource) continue;
    const auto fed_by = [&, per_job = job.devices](int64_t available, int64_t need) {
      const double fed = static_cast<double>(available) * static_cast<double>(per_job) / static_cast<double>(need);
      return need > 0 && fed < static_cast<double>(devices) ? static_cast<int64_t>(fed) : devices;
    };
    usable = std::max(usable.value_or(0), std::min(fed_by(free.cpu, job.cpu), fed_by(free.memory, job.memory)));
  }
  return devices - usable.value_or(devices);
}

std::vector<LargestJob> FindLargestJobs(const std::vector<NodeRow>& nodes) {
  std::map<std::string_view, LargestJob> by_type;
  const auto size = [](const LargestJob& job) { return std::tie(job.devices, job.cpu, job.memory); };
  for (const NodeRow& row : nodes) {
    const Node& node = *row.state->node;
    const std::string_view type = AcceleratorName(node);
    LargestJob& largest = by_type.try_emplace(type, LargestJob{std::string(type)}).first->second;
    const Resources free = row.state->Free();
    const LargestJob job{std::string(type), row.state, IdleDevices(*row.state), free.cpu, free.memory};
    const bool open = row.schedulable && free.pods > 0 && free.cpu > 0 && free.memory > 0;
    if (open && (type.empty() || job.devices > 0) && size(job) > size(largest)) largest = job;
  }
  std::vector<LargestJob> jobs;
  jobs.reserve(by_type.size());
  for (auto& entry : by_type) jobs.push_back(std::move(entry.second));
  return jobs;
}

void AddCost(const Snapshot& snapshot, const NodeState& state, CapacityReport& report) {
  report.hourly_cost += state.price;
  if (state.price == 0) ++report.unpriced_nodes;
  for (const auto& catalog : snapshot.catalogs->all) {
    const InstanceType* type = catalog->Find(state.node->labels.Get(label::kInstanceType));
    if (type != nullptr && type->spec.price == state.price && state.price > 0 && !catalog->info().prices_date.empty()) {
      report.prices_dates.insert(catalog->info().prices_date);
    }
  }
}

}  // namespace

std::string_view AcceleratorName(const Machine& machine) {
  const Accelerator& accelerator = machine.accelerator;
  if (accelerator.count == 0) return {};
  return accelerator.type.empty() ? accelerator.resource : accelerator.type.model;
}

void Amounts::Add(const Resources& more, const Machine& node) {
  resources += more;
  const std::string_view type = AcceleratorName(node);
  if (const int64_t devices = type.empty() ? 0 : more.Get(node.accelerator.resource); devices > 0) {
    int64_t& sum = accelerators[std::string(type)];
    sum = SaturatingAdd(sum, devices);
  }
}

int64_t Amounts::Devices(std::string_view type) const {
  const auto found = accelerators.find(type);
  return found == accelerators.end() ? 0 : found->second;
}

NodeRow DescribeNode(const Snapshot& snapshot, const NodeState& state, UnixSeconds now) {
  return {&state, IsSchedulable(*state.node), StrandedOn(state, *snapshot.mix), ReclaimOf(snapshot, state, now)};
}

CapacityReport ReportCapacity(const Snapshot& snapshot, const Selector& selector, UnixSeconds now) {
  CapacityReport report{.at = now, .all_nodes = snapshot.nodes.size()};
  for (const NodeState* state : snapshot.nodes.Sorted()) {
    const Node& node = *state->node;
    if (!selector.Matches(node.labels)) continue;
    const NodeRow& row = report.nodes.emplace_back(DescribeNode(snapshot, *state, now));
    report.capacity.Add(node.capacity, node);
    report.allocatable.Add(node.allocatable, node);
    report.requests.Add(state->requested, node);
    report.reclaimable += row.reclaim.whole.Offer();
    if (row.stranded > 0) {
      report.stranded.Add({.others = {{node.accelerator.resource, row.stranded}}}, node);
    }
    AddCost(snapshot, *state, report);
  }
  report.tenants = TallyTenants(snapshot, report.nodes);
  report.pools = TallyPools(snapshot, report.nodes, !selector.constraints().empty());
  report.largest_jobs = FindLargestJobs(report.nodes);
  double charged = 0;
  for (const TenantRow& tenant : report.tenants) charged += tenant.hourly_cost;
  report.idle_cost = std::max(report.hourly_cost - charged, 0.0);
  return report;
}

}  // namespace plimsoll
