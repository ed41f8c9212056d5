#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "cluster/snapshot.h"

namespace plimsoll {

// Which pods are on which nodes: maintains a snapshot's `nodes` and `pending`, and all that is counted from pods. Each
// change costs about the same however large the cluster is. Pods and their nodes may arrive in either order.
class Occupancy {
 public:
  explicit Occupancy(Snapshot& snapshot);
  ~Occupancy();

  void PutPod(uint64_t key, Pod pod);
  void ErasePod(uint64_t key);
  void ForEachPodKey(const std::function<void(uint64_t)>& visit) const;

  // Works out the node's pool, tiers and price afresh, so it is also how a new policy is applied.
  const NodeState& PutNode(uint64_t key, std::shared_ptr<const Node> node);
  void EraseNode(uint64_t key);

  void UpdateMix();
  // Whether a DaemonSet has joined or left `placeholders` since the last call.
  bool PlaceholdersChanged() { return std::exchange(placeholders_changed_, false); }

 private:
  struct Books;

  Resources Count(const Pod& pod, int sign);  // Returns its requests.
  void CountPlaceholder(const Pod& pod, int sign);
  void CountReplica(const Pod& pod, int sign);
  void Tally(const NodeState& state, int sign);
  void Charge(uint64_t node_key, const std::function<void(NodeState&)>& edit);

  Snapshot& snapshot_;
  std::unique_ptr<Books> books_;
  bool placeholders_changed_ = false;
};

}  // namespace plimsoll
