#pragma once

#include <string>

#include "cluster/snapshot.h"

namespace plimsoll {

// A policy in warn mode, as JSON, with tiers drawn from the cluster's pools. Even in enforce mode it would deny none of
// the cluster's pods and workloads. Throws InputError if too little of the cluster was read to promise that.
std::string StarterPolicy(const Snapshot& cluster);

}  // namespace plimsoll
