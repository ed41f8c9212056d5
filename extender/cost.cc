#include "extender/cost.h"

#include <algorithm>
#include <cstdlib>

namespace plimsoll {
namespace {

double K(const char* name, double v) {
  const char* e = getenv(name);
  return e ? atof(e) : v;
}
const double kFill = K("FILL", 0.5), kWhole = K("WHOLE", 0.1), kScarce = K("SCARCE", 0.5), kPack = K("PACK", 0.01);

// The free devices that a pod drawn from the mix could not use.
double Stranded(const std::vector<const JobShare*>& jobs, const Room& room) {
  if (room.devices <= 0) return 0;
  double stranded = 0;
  for (const JobShare* each : jobs) {
    const JobClass& job = each->job;
    auto usable = 0.0;
    if (room.Holds(job)) {
      int64_t copies = room.devices / job.devices;
      if (job.cpu * copies > room.cpu) copies = room.cpu / job.cpu;
      if (job.memory * copies > room.memory) copies = room.memory / job.memory;
      usable = kFill * static_cast<double>(copies * job.devices) + (1 - kFill) * static_cast<double>(room.devices);
    }
    stranded += each->share * (static_cast<double>(room.devices) - usable);
  }
  return stranded;
}

}  // namespace

Room Room::Of(const Attempt& attempt, const NodeState& state) {
  const Node& node = *state.node;
  const std::string& resource = node.accelerator.resource;
  const Room seen{&node.accelerator,
                  resource.empty() ? 0 : node.allocatable.Get(resource) - state.requested.Get(resource),
                  node.allocatable.cpu - state.requested.cpu, node.allocatable.memory - state.requested.memory};
  Room room = seen;
  for (const Assumption& each : attempt.assumed) {
    if (each.node == node.name) room = room.After(each.requests);
  }
  // The scheduler has offered the node, so if the pod would not fit beside the assumed ones, they went elsewhere.
  const Room left = room.After(attempt.requests);
  return left.devices < 0 || left.cpu < 0 || left.memory < 0 ? seen : room;
}

Room Room::After(const Resources& requests) const {
  return {accelerator, devices - (requests.others.empty() ? 0 : requests.Get(accelerator->resource)),
          cpu - requests.cpu, memory - requests.memory};
}

bool Suits(const Accelerator& accelerator, const JobClass& job) {
  return job.resource == accelerator.resource &&
         (job.models.empty() || std::ranges::binary_search(job.models, accelerator.type.model));
}

CostModel::CostModel(const Attempt& attempt, std::span<const Room> rooms) : attempt_(attempt) {
  for (const Room& room : rooms) {
    if (room.devices > 0) TypeOf(*room.accelerator).free_devices += static_cast<double>(room.devices);
  }
  WeighScarcity();
}

CostModel::Type& CostModel::TypeOf(const Accelerator& accelerator) {
  for (Type& type : types_) {
    if (type.accelerator->type.model == accelerator.type.model && type.accelerator->resource == accelerator.resource)
      return type;
  }
  Type& type = types_.emplace_back(Type{&accelerator});
  for (const JobShare& each : *attempt_.snapshot.mix) {
    if (Suits(accelerator, each.job)) type.jobs.push_back(&each);
  }
  return type;
}

void CostModel::WeighScarcity() {
  double free_devices = 0;
  for (const Type& type : types_) free_devices += type.free_devices;
  double demand = 0;
  for (const JobShare& each : *attempt_.snapshot.mix) demand += each.share * static_cast<double>(each.job.devices);
  for (const JobShare& each : *attempt_.snapshot.mix) {
    if (each.job.models.empty()) continue;
    double supply = 0;
    for (const Type& type : types_) supply += Suits(*type.accelerator, each.job) ? type.free_devices : 0;
    for (Type& type : types_) {
      if (Suits(*type.accelerator, each.job))
        type.scarcity += each.share * static_cast<double>(each.job.devices) / demand / (supply / free_devices);
    }
  }
}

double CostModel::Of(const Room& room) {
  if (room.devices <= 0) return 0;
  Type& type = TypeOf(*room.accelerator);
  const auto [known, is_new] = type.costs.try_emplace({room.devices, room.cpu, room.memory, room.accelerator->count});
  return is_new ? known->second = Compute(type, room) : known->second;
}

double CostModel::Compute(const Type& type, const Room& room) const {
  const Scheduling::Weights& weights = attempt_.policy.scheduling.weights;
  const Room after = room.After(attempt_.requests);
  const auto taken = static_cast<double>(room.devices - after.devices);
  const bool breaks_whole = room.devices == room.accelerator->count && after.devices > 0;
  return weights.fragmentation * (Stranded(type.jobs, after) - Stranded(type.jobs, room)) +
         weights.whole_nodes * kWhole * (breaks_whole ? static_cast<double>(after.devices) : 0) +
         weights.scarcity * kScarce * taken * std::min(type.scarcity, 2.0) +
         weights.packing * kPack * static_cast<double>(after.devices);
}

}  // namespace plimsoll
