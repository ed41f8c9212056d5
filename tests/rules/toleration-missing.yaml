apiVersion: v1
kind: Pod
metadata:
  name: fail-none
  namespace: ml-training
  labels: {plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-own
  namespace: ml-training
  labels: {plimsoll.dev/accelerator-type: h100}
spec:
  tolerations: [{key: nvidia.com/gpu, operator: Exists}]
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-from-tier
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
