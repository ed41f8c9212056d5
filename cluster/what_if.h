#pragma once

#include "cluster/snapshot.h"

namespace plimsoll {

// Whether objects of this kind decide the cluster's shapes: NodePools, node classes, NodeOverlays and DaemonSets.
bool ShapesCluster(Kind kind);

// The snapshot as it would be with one such object added or replaced. A manifest has no status, so the old object's
// stays. Live nodes that would drift from their NodePool or class are left out of the inventory, since Karpenter
// replaces them. If no shape changes, the result shares the snapshot's own inventory.
Snapshot WhatIf(const Snapshot& snapshot, Kind kind, Object object);

}  // namespace plimsoll
