#pragma once

#include <string>

#include "cluster/snapshot.h"

namespace plimsoll {

// A policy in warn mode, as JSON, with tiers drawn from the cluster's pools. Even in enforce mode it would deny none of
// the cluster's pods and workloads. That holds only if all of them, and all the pools, were read.
std::string StarterPolicy(const Snapshot& cluster);

}  // namespace plimsoll
