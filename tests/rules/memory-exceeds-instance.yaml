apiVersion: v1
kind: Pod
metadata:
  name: fail-by-one
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: a10g}
spec:
  containers: [{name: main, resources: {limits: {memory: 26232Mi, nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-exactly
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: a10g}
spec:
  containers: [{name: main, resources: {limits: {memory: 26231Mi, nvidia.com/gpu: 1}}}]
