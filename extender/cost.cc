#include "extender/cost.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>

namespace plimsoll {
namespace {

// For each device left on the node. They are small, so they decide only where the mix has no opinion, as when the
// first large job has yet to arrive.
constexpr double kBreakingCost = 0.01;
constexpr double kBreakingCostPerCore = 0.0002;
constexpr double kPackingCost = 0.002;

// A started node of the same type would do as well. No mix makes that worth a whole node.
constexpr double kNeedlessBreakingCost = 1;

// The free devices that a pod of this class is not shut out of.
double Usable(const JobClass& job, const Room& room) { return room.Holds(job) ? static_cast<double>(room.devices) : 0; }

// Whether the devices that are left could still run one more pod with as much CPU and memory to a device.
bool KeepsItsShare(const Room& after, const Resources& requests) {
  const int64_t devices = std::max<int64_t>(requests.Get(after.accelerator->resource), 1);
  return after.devices <= 0 || (after.cpu >= requests.cpu / devices && after.memory >= requests.memory / devices);
}

}  // namespace

Room Room::Of(const Node& node, const Resources& requested) {
  const int64_t devices = node.accelerator.count > 0 ? node.allocatable.Get(node.accelerator.resource) : 0;
  return Room{&node.accelerator, devices, node.allocatable.cpu, node.allocatable.memory}.After(requested);
}

Room Room::Of(const Attempt& attempt, const NodeState& state) {
  const Room seen = Of(*state.node, state.requested);
  Room room = seen;
  for (const Assumption& each : attempt.assumed) {
    if (each.node == &state) room = room.After(each.requests);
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

CostModel::CostModel(const Attempt& attempt, std::span<const Room> rooms)
    : attempt_(attempt), mix_(*attempt.snapshot.mix), states_(1) {
  absl::flat_hash_map<std::array<int64_t, 5>, size_t> known;
  state_of_.reserve(rooms.size());
  for (const Room& room : rooms) {
    size_t state = 0;  // The first state stands for every node with no device to spoil.
    if (room.devices > 0) {
      const size_t type = TypeOf(*room.accelerator);
      state =
          known
              .try_emplace({static_cast<int64_t>(type), room.accelerator->count, room.devices, room.cpu, room.memory},
                           states_.size())
              .first->second;
      if (state == states_.size()) {
        states_.push_back({type, room});
        types_[type].has_started_node |=
            room.devices < room.accelerator->count && KeepsItsShare(room.After(attempt.requests), attempt.requests);
      }
    }
    states_[state].nodes += 1;
    state_of_.push_back(state);
  }
  const std::vector<double> prices = Prices();
  for (State& state : std::span(states_).subspan(1)) state.cost = CostOf(state, prices);
}

size_t CostModel::TypeOf(const Accelerator& accelerator) {
  for (size_t i = 0; i < types_.size(); ++i) {
    const Accelerator& known = *types_[i].accelerator;
    if (known.type.model == accelerator.type.model && known.resource == accelerator.resource) return i;
  }
  Type& type = types_.emplace_back(Type{&accelerator});
  for (size_t job = 0; job < mix_.size(); ++job) {
    if (Suits(accelerator, mix_[job].job)) type.jobs.push_back(job);
  }
  return types_.size() - 1;
}

// What one usable device is worth to each class. Plain FGD stops at the share; a class that few of the free devices
// suit loses more by each one.
std::vector<double> CostModel::Prices() const {
  std::vector<double> supply(mix_.size());
  double free_devices = 0;
  for (const State& state : std::span(states_).subspan(1)) {
    free_devices += state.nodes * static_cast<double>(state.room.devices);
    for (const size_t job : types_[state.type].jobs) supply[job] += state.nodes * Usable(mix_[job].job, state.room);
  }
  const Scheduling::Weights& weights = attempt_.policy.scheduling.weights;
  std::vector<double> prices(mix_.size());
  for (size_t job = 0; job < mix_.size(); ++job) {
    if (supply[job] == 0) continue;
    const double rarity = std::min(free_devices / supply[job], 100.0);
    prices[job] = mix_[job].share * (weights.fragmentation + weights.scarcity * (rarity * rarity - 1));
  }
  return prices;
}

double CostModel::CostOf(const State& state, const std::vector<double>& prices) const {
  const Scheduling::Weights& weights = attempt_.policy.scheduling.weights;
  const Room& before = state.room;
  const Room after = before.After(attempt_.requests);
  double cost = 0;
  for (const size_t job : types_[state.type].jobs) {
    cost += prices[job] * (Usable(mix_[job].job, before) - Usable(mix_[job].job, after));
  }
  const bool breaks_whole = before.devices == before.accelerator->count && after.devices > 0;
  double breaking = 0;
  if (breaks_whole) {
    breaking = kBreakingCost + kBreakingCostPerCore * static_cast<double>(before.cpu) / 1000;
    if (types_[state.type].has_started_node && after.devices < before.devices) breaking += kNeedlessBreakingCost;
  }
  return cost + (weights.whole_nodes * breaking + weights.packing * kPackingCost) * static_cast<double>(after.devices);
}

}  // namespace plimsoll
