// Where waiting pods should go, and what to launch for them. Advice only. docs/plan.md states the rules.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/snapshot.h"

namespace plimsoll {

// Stands for the value of a label that a new node will have, but that cannot be foreseen.
inline constexpr std::string_view kUnforeseenValue = "(any)";

// The pointers in these results lead into the snapshot and the pods that they were made from.
struct PlannedNode {
  std::string name;  // A live node's own, or the claim name of a new node's first pod.
  std::string pool;
  std::string instance_type;
  Labels labels;  // A new node has its type's, and those chosen for it, such as the zone.
  bool is_new = false;
  bool grows_pool = false;  // It is one more node of a fixed-type pool that the policy declares.
  double price = 0;         // Per hour; zero if unknown.
  Resources room;           // What it offered before the plan, after DaemonSets.
  Resources requested;      // By `pods`.
  std::vector<const Pod*> pods;
};

struct Assignment {
  const Pod* pod = nullptr;
  size_t node = 0;  // In Plan::nodes.
};

struct Unplaced {
  const Pod* pod = nullptr;
  std::string reason;
  bool never = false;  // It fits no shape, so admission can say how to fix it.
};

struct Plan {
  std::vector<PlannedNode> nodes;       // Only those that get pods.
  std::vector<Assignment> assignments;  // In an order in which the scheduler would accept each one.
  std::vector<Unplaced> unplaced;

  double HourlyCost() const;  // Of the new nodes whose price is known.
};

// The pods that wait for a node, by name. DaemonSet pods and pods that are being deleted are left out.
std::vector<const Pod*> WaitingPods(const Snapshot& snapshot);

// The same input always gives the same plan. Throws InputError if the pods split a pool too many ways.
Plan MakePlan(const Snapshot& snapshot, const std::vector<const Pod*>& pods, UnixSeconds now);

// "namespace-name", cut and given a hash if that is longer than a Kubernetes name may be.
std::string ClaimName(std::string_view ns, std::string_view name);

}  // namespace plimsoll
