#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cluster/snapshot.h"

namespace plimsoll {

struct Stranded {
  std::string kind;
  std::string ns;
  std::string name;
  int64_t pods = 0;  // Running or pending now.
};

// The workloads that fit somewhere today and would fit nowhere once `object` is applied (see cluster/what_if.h),
// sorted by namespace and name.
std::vector<Stranded> FindStranded(const Snapshot& snapshot, Kind kind, Object object);

}  // namespace plimsoll
