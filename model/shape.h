// A shape is one node that a pod could land on, live or launchable. Every source of capacity is reduced to shapes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/node.h"
#include "model/overcommit.h"
#include "model/resources.h"
#include "model/selector.h"
#include "model/taint.h"

namespace plimsoll {

// What the shapes of one group have in common.
struct Pool {
  enum class Source : uint8_t { kLive, kKarpenter, kDeclared };

  std::string name;
  Source source = Source::kLive;
  std::vector<Taint> taints;  // Those that repel and that stay.
  Selector labels;            // Launchable only: labels beyond the machine's own, some still open (zone, spot).
  Resources most_per_pod;     // Caps on shared devices; zero is no cap.
  Overcommit overcommit;
  bool provider_labels_open = false;  // Its cloud provider sets labels that Plimsoll cannot predict.
  bool reconfigures_devices = false;  // Launchable only: its nodes split or share their GPUs after they boot.

  bool IsLive() const { return source == Source::kLive; }
};

// What the DaemonSets that land on a shape take from it.
struct DaemonLoad {
  Resources requests;
  Resources critical;              // The part that no pod can preempt.
  std::vector<std::string> names;  // "namespace/name"
};

// The pointers are never null, and live as long as the group that holds the shape (fit/shape_group.h).
struct Shape {
  const Pool* pool = nullptr;
  const Machine* machine = nullptr;
  const DaemonLoad* daemons = nullptr;
  Resources allocatable;
  double price = 0;              // Per hour; zero if unknown.
  int64_t estimated_memory = 0;  // Karpenter only: allocatable memory by formula, whether or not a node corrected it.
  uint32_t position = 0;         // Of its machine in the group's index.
  bool memory_observed = false;  // Karpenter only: `allocatable.memory` was read off a live node.

  // What an otherwise empty node of this shape leaves for workloads.
  Resources Room() const { return allocatable - daemons->requests; }

  // Null unless the shape is a live node.
  const Node* AsNode() const { return pool->IsLive() ? static_cast<const Node*>(machine) : nullptr; }
};

}  // namespace plimsoll
