apiVersion: v1
kind: Pod
metadata:
  name: fail-typo
  namespace: ml-training
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpus: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-network-device
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 8, vpc.amazonaws.com/efa: 32}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-other-scheduler
  namespace: ml-training
spec:
  schedulerName: slicer
  containers: [{name: main, resources: {limits: {example.com/slices: 2}}}]
