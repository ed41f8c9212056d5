apiVersion: v1
kind: Pod
metadata:
  name: fail-tolerates
  namespace: ml-training
spec:
  tolerations: [{key: nvidia.com/gpu, operator: Exists}]
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-tier-alone
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu}
spec:
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-takes-one
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-held-to-compute
  namespace: ml-training
  labels: {plimsoll.dev/tier: compute}
spec:
  tolerations: [{key: nvidia.com/gpu, operator: Exists}]
  containers: [{name: main, resources: {limits: {}}}]
