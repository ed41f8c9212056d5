#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.h"

namespace plimsoll {

// What makes a report on this snapshot partial, as in "pods (forbidden)"; empty if every kind asked for was read.
std::vector<std::string> UnreadableKinds(const Snapshot& snapshot);

}  // namespace plimsoll
