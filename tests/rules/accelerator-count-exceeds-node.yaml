apiVersion: v1
kind: Pod
metadata:
  name: fail-nine
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 9}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-none-there
  namespace: ml-training
  labels: {plimsoll.dev/tier: compute}
spec:
  nodeSelector: {karpenter.k8s.aws/instance-family: m6i}
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-eight
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 8}}}]
