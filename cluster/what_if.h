#pragma once

#include "cluster/snapshot.h"

namespace plimsoll {

// Whether objects of this kind decide the cluster's shapes: NodePools, node classes, NodeOverlays and DaemonSets.
bool ShapesCluster(Kind kind);

// The snapshot as it would be with one such object added or replaced. The live nodes of a NodePool that it
// changes are left out of the inventory: Karpenter replaces nodes that have drifted from their pool or class.
Snapshot WhatIf(const Snapshot& snapshot, Kind kind, Object object);

}  // namespace plimsoll
