apiVersion: v1
kind: Pod
metadata:
  name: fail-network-devices
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 8, vpc.amazonaws.com/efa: 33}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-batch-cpu
  namespace: ml-training
  labels: {plimsoll.dev/tier: compute}
spec:
  containers: [{name: main, resources: {limits: {kubernetes.io/batch-cpu: 30000}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-batch-cpu
  namespace: ml-training
  labels: {plimsoll.dev/tier: compute}
spec:
  containers: [{name: main, resources: {limits: {kubernetes.io/batch-cpu: 16000}}}]
