apiVersion: v1
kind: Pod
metadata:
  name: fail-blocked-identity
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: l40s}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 4}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-other-count
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: l40s}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: gpu-l40s-x7k2p}
spec:
  requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [g6e.12xlarge]}]
---
apiVersion: v1
kind: Event
metadata: {name: gpu-l40s-x7k2p.1}
reason: InsufficientCapacityError
involvedObject: {kind: NodeClaim, name: gpu-l40s-x7k2p}
lastTimestamp: "1970-01-01T00:00:30Z"
