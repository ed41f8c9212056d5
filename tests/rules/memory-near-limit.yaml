apiVersion: v1
kind: Pod
metadata:
  name: fail-on-the-edge
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: l40s}
spec:
  containers: [{name: main, resources: {limits: {memory: 357000Mi, nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-with-margin
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: l40s}
spec:
  containers: [{name: main, resources: {limits: {memory: 340Gi, nvidia.com/gpu: 1}}}]
