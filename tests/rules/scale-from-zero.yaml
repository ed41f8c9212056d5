apiVersion: v1
kind: Pod
metadata:
  name: fail-product-label
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu}
spec:
  nodeSelector: {nvidia.com/gpu.product: NVIDIA-L40S}
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-karpenter-label
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu}
spec:
  nodeSelector: {karpenter.k8s.aws/instance-gpu-name: l40s}
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
