// Replays a workload on a cluster's live nodes, with kube-scheduler's filtering and sampling around each policy.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "cluster/snapshot.h"
#include "extender/simulation/schedule.h"

namespace plimsoll {

enum class Strategy : uint8_t {
  kLeastAllocated,  // kube-scheduler as it comes.
  kMostAllocated,   // Its best setting for GPUs.
  kFgd,             // Sees every node, and knows the whole workload in advance.
  kPlimsoll,        // The extender's own filter and scores, at weight 10 beside kLeastAllocated.
};
inline constexpr std::array kStrategies = {Strategy::kLeastAllocated, Strategy::kMostAllocated, Strategy::kFgd,
                                           Strategy::kPlimsoll};

std::string_view Name(Strategy strategy);

struct Outcome {
  int64_t demand = 0;    // Devices asked for, over all arrivals.
  int64_t unplaced = 0;  // Those of pods that found no node when they arrived. Such pods are not tried again.
  int64_t idle = 0;      // Devices free at the end.
  int64_t refused_pods = 0;
  int64_t refused_eight = 0;  // Pods of eight devices or more.
};

class Replay {
 public:
  // Pods that run in `cluster` stay where they are. Throws InputError if the cluster has no free accelerator or the
  // workload asks for none.
  Replay(const Snapshot& cluster, std::vector<Pod> workload);

  int64_t free_devices() const { return free_devices_; }
  std::vector<Step> Schedule(Scenario scenario, uint64_t seed) const;

  // `tick` is called after each step.
  Outcome Run(Strategy strategy, std::span<const Step> steps, uint64_t seed, const std::function<void()>& tick) const;

 private:
  class Round;

  const Snapshot& cluster_;
  std::vector<const NodeState*> nodes_;
  std::vector<Pod> workload_;
  std::vector<Resources> requests_;
  std::vector<int64_t> devices_;
  // For each pod: the nodes that its labels and taints allow.
  std::vector<std::shared_ptr<const std::vector<bool>>> allowed_;
  JobMix mix_;
  int64_t free_devices_ = 0;
};

}  // namespace plimsoll
