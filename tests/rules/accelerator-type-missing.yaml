apiVersion: v1
kind: Pod
metadata:
  name: fail-count-alone
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-zero-is-cpu-only
  namespace: ml-training
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 0}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-by-selector
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu}
spec:
  nodeSelector: {karpenter.k8s.aws/instance-gpu-name: h100}
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-nebula-label
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, nebula.inftyai.com/accelerator-type: H100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
