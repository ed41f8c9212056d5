apiVersion: v1
kind: Pod
metadata:
  name: fail-selector
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  nodeSelector: {karpenter.k8s.aws/instance-gpu-name: a10g}
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-tier
  namespace: ml-training
  labels: {plimsoll.dev/tier: compute, plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-agreeing
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  nodeSelector: {karpenter.sh/nodepool: gpu-h100}
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
