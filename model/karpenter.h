// Karpenter's objects, reduced to the fields in use.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/resources.h"
#include "model/selector.h"
#include "model/taint.h"
#include "model/time.h"

namespace plimsoll {

// A resource that is not named has no limit, so zero must stay distinct from missing.
using Limits = std::map<std::string, int64_t, std::less<>>;

struct NodePool {
  // What decides the nodes that the pool can launch.
  struct Template {
    Requirements requirements;
    Labels labels;
    std::vector<Taint> taints;
    std::vector<Taint> startup_taints;
    std::string class_kind;
    std::string class_name;

    bool operator==(const Template&) const = default;
  };

  std::string name;
  Template nodes;
  Limits limits;
  int32_t weight = 0;
  std::optional<int64_t> replicas;  // Set on a static pool, which launches nothing for pending pods.
  std::optional<Resources> in_use;  // status.resources: the capacity of its nodes, and their count under "nodes".
  bool ready = true;                // False also while it is being deleted.
};

// An EC2NodeClass or IBMNodeClass.
struct NodeClass {
  // A kubelet eviction threshold: bytes, or a percentage of capacity.
  struct Threshold {
    int64_t bytes = 0;
    double percent = 0;
    bool operator==(const Threshold&) const = default;
  };

  // IBM's instanceRequirements. A field that is empty or zero is no bound.
  struct TypeBounds {
    std::string arch;
    int64_t min_cpu = 0;
    int64_t min_memory = 0;
    double max_price = 0;
    bool operator==(const TypeBounds&) const = default;
  };

  std::string kind;
  std::string name;
  TypeBounds bounds;
  std::string image_family;                 // Lower case: "al2023", "bottlerocket", "windows2022", "custom".
  std::vector<Requirements> images;         // What each resolved image runs on; empty until they are resolved.
  std::vector<std::string> zones;           // Empty until its subnets are resolved.
  std::vector<std::string> instance_types;  // IBM: the profiles that the class is tied to, if any.
  std::optional<int64_t> root_volume;
  bool raid_instance_store = false;
  std::optional<int64_t> max_pods;
  int64_t pods_per_core = 0;
  Limits kube_reserved;
  Limits system_reserved;
  std::optional<Threshold> memory_eviction;
  std::optional<Threshold> disk_eviction;
  bool has_expressions = false;  // A kubelet setting is computed per instance type, which Plimsoll cannot follow.

  bool operator==(const NodeClass&) const = default;
};

struct NodeOverlay {
  std::string name;
  Requirements requirements;
  int32_t weight = 0;
  Resources capacity;
  std::optional<double> price;
  double price_factor = 1;  // priceAdjustment, as price x factor + offset.
  double price_offset = 0;

  bool operator==(const NodeOverlay&) const = default;
};

struct NodeClaim {
  std::string name;
  Labels labels;
  Requirements requirements;
  Resources requested;
  Resources capacity;
  Resources allocatable;
  std::string node;
  UnixSeconds created = 0;
  UnixSeconds launched = 0;
  UnixSeconds initialized = 0;
};

// Karpenter's InsufficientCapacityError event.
struct LaunchFailure {
  std::string ns;
  std::string name;
  std::string claim;
  UnixSeconds at = 0;
};

}  // namespace plimsoll
