// What every builder of shapes starts from.
#pragma once

#include <string>
#include <vector>

#include "cluster/snapshot.h"

namespace plimsoll {

// A Pool with the policy's settings for that name, and those of `taints` that repel and stay.
Pool NewPool(const Policy& policy, const std::string& name, Pool::Source source, const std::vector<Taint>& taints);

// Adds the labels that any new node has: a name that no pod can select, and an OS, zone and region in both spellings.
void AddLabelsOfAnyNode(Selector& labels);

// Those that take room from other pods. Critical ones first, since they win any contest for room.
std::vector<Daemon> DaemonsOf(const Snapshot& snapshot);

}  // namespace plimsoll
