// What a placement costs the pods still to come, in devices. It follows Fragmentation Gradient Descent (Weng et al.,
// USENIX ATC 2023) for whole devices; docs/scheduling.md explains each term.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "extender/attempt.h"

namespace plimsoll {

// What is free on one node, with assumed pods counted.
struct Room {
  const Accelerator* accelerator = nullptr;
  int64_t devices = 0;
  int64_t cpu = 0;
  int64_t memory = 0;

  static Room Of(const Node& node, const Resources& requested);
  static Room Of(const Attempt& attempt, const NodeState& state);
  Room After(const Resources& requests) const;
  bool Holds(const JobClass& job) const { return job.devices <= devices && job.cpu <= cpu && job.memory <= memory; }
};

// Whether pods of this class can use this accelerator at all.
bool Suits(const Accelerator& accelerator, const JobClass& job);

class CostModel {
 public:
  // `rooms` are the candidates, which also serve as a sample of what is free in the cluster.
  CostModel(const Attempt& attempt, std::span<const Room> rooms);

  double Of(size_t room) const { return states_[state_of_[room]].cost; }

 private:
  // One accelerator type, as the mix sees it.
  struct Type {
    const Accelerator* accelerator = nullptr;
    std::vector<size_t> jobs;       // Positions in the mix of the classes that can use it.
    bool has_started_node = false;  // One that takes the pod without stranding a device.
  };

  // Nodes come in few distinct states, and each is worked out once.
  struct State {
    size_t type = 0;
    Room room;
    double nodes = 0;
    double cost = 0;
  };

  size_t TypeOf(const Accelerator& accelerator);
  std::vector<double> Prices() const;
  double CostOf(const State& state, const std::vector<double>& prices) const;

  const Attempt& attempt_;
  const JobMix& mix_;
  std::vector<Type> types_;
  std::vector<State> states_;
  std::vector<size_t> state_of_;  // By position in `rooms`.
};

}  // namespace plimsoll
