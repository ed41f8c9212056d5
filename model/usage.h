// Measured use, from metrics.k8s.io and from Koordinator.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/resources.h"
#include "model/time.h"

namespace plimsoll {

// metrics.k8s.io NodeMetrics.
struct NodeUsage {
  std::string name;
  UnixSeconds at = 0;
  std::optional<Resources> used;  // Set only if both CPU and memory were reported.
};

// metrics.k8s.io PodMetrics.
struct PodUsage {
  std::string ns;
  std::string name;
  int64_t cpu = 0;
  int64_t memory = 0;
};

// Koordinator's NodeMetric.
struct NodeMetric {
  struct Consumer {
    uint64_t key = 0;           // KeyOf(namespace, name)
    bool high_priority = true;  // Neither koord-batch nor koord-free.
    int64_t cpu = 0;
    int64_t memory = 0;
  };

  std::string name;
  UnixSeconds at = 0;
  std::optional<Resources> used;  // Set only if both CPU and memory were reported.
  Resources system;
  Resources prod_reclaimable;
  std::vector<Consumer> pods;  // By rising key.
  std::vector<Consumer> host_applications;
};

// NodeResourceTopology.
struct NodeTopology {
  struct Zone {
    std::string name;  // "node-0"
    Resources capacity;
    Resources allocatable;
  };

  std::string name;
  std::vector<Zone> zones;
};

}  // namespace plimsoll
