// The workloads that a change to the cluster's shapes would leave with nowhere to run.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cluster/snapshot.h"

namespace plimsoll {

struct Stranded {
  std::string kind;
  std::string ns;
  std::string name;
  int64_t pods = 0;   // Running or pending now.
  size_t change = 0;  // The change that took away its last shape; the first is 0.
  Pod sample;         // One of its pods, or its template, with no node.
};

// `stages` is the cluster today and then after each of several changes (see cluster/what_if.h). Returns the workloads
// that fit somewhere in the first and are proven to fit nowhere in the last, sorted by namespace and name. A
// running pod is taken to fit its own node, as long as that keeps its room and has no taint against it.
std::vector<Stranded> FindStranded(std::span<const Snapshot> stages);

// The same for one change.
std::vector<Stranded> FindStranded(const Snapshot& snapshot, Kind kind, Object object);

}  // namespace plimsoll
