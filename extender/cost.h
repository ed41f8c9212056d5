// What a placement costs the pods still to come, in devices. It follows Fragmentation Gradient Descent (Weng et al.,
// USENIX ATC 2023) for whole devices; docs/scheduling.md explains each term.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "extender/attempt.h"

namespace plimsoll {

// What is free on one node, with assumed pods counted.
struct Room {
  const Accelerator* accelerator = nullptr;
  int64_t devices = 0;
  int64_t cpu = 0;
  int64_t memory = 0;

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

  double Of(const Room& room);

 private:
  // One accelerator type, as the mix sees it.
  struct Type {
    const Accelerator* accelerator = nullptr;
    std::vector<const JobShare*> jobs;  // Those that can use it.
    double free_devices = 0;
    double scarcity = 0;
    std::map<std::tuple<int64_t, int64_t, int64_t, int64_t>, double> costs;  // Nodes come in few distinct states.
  };

  Type& TypeOf(const Accelerator& accelerator);
  void WeighScarcity();
  double Compute(const Type& type, const Room& room) const;

  const Attempt& attempt_;
  std::vector<Type> types_;
};

}  // namespace plimsoll
