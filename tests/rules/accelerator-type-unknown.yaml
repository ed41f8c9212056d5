apiVersion: v1
kind: Pod
metadata:
  name: fail-a10-is-not-a10g
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: a10}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-type-alone
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: b200}
spec:
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-vendor-spelling
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: nvidia-h100-80gb}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-pool-at-zero
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: L40S}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
