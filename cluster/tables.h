// Which table of a snapshot holds which kind. Private to cluster/.
#pragma once

#include "cluster/snapshot.h"

namespace plimsoll {

// Calls visit(table) with the table for `kind`. Nodes and pods have none of their own: see cluster/occupancy.h.
template <typename Visit>
void WithTable(Snapshot& snapshot, Kind kind, Visit visit) {
  switch (kind) {
    case Kind::kNode:
    case Kind::kPod:
      return;
    case Kind::kDaemonSet:
      return visit(snapshot.daemon_sets);
    case Kind::kDeployment:
    case Kind::kStatefulSet:
    case Kind::kReplicaSet:
    case Kind::kJob:
    case Kind::kCronJob:
      return visit(snapshot.workloads);
    case Kind::kNodePool:
      return visit(snapshot.node_pools);
    case Kind::kEc2NodeClass:
      return visit(snapshot.ec2_classes);
    case Kind::kIbmNodeClass:
      return visit(snapshot.ibm_classes);
    case Kind::kNodeOverlay:
      return visit(snapshot.overlays);
    case Kind::kNodeClaim:
      return visit(snapshot.claims);
    case Kind::kEvent:
      return visit(snapshot.launch_failures);
    case Kind::kNamespace:
      return visit(snapshot.namespaces);
    case Kind::kResourceQuota:
      return visit(snapshot.quotas);
    case Kind::kService:
      return visit(snapshot.services);
    case Kind::kDisruptionBudget:
      return visit(snapshot.budgets);
    case Kind::kConfigMap:
      return visit(snapshot.autoscalers);
    case Kind::kNodeMetrics:
      return visit(snapshot.node_usage);
    case Kind::kPodMetrics:
      return visit(snapshot.pod_usage);
    case Kind::kNodeMetric:
      return visit(snapshot.node_metrics);
    case Kind::kNodeTopology:
      return visit(snapshot.topologies);
  }
}

void PutInTable(Snapshot& snapshot, Kind kind, Object object);

// Whether the object replaces a NodePool, node class, NodeOverlay or DaemonSet that gives the same shapes.
bool KeepsShapes(const Snapshot& snapshot, Kind kind, const Object& object);

}  // namespace plimsoll
