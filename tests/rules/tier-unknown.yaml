apiVersion: v1
kind: Pod
metadata:
  name: fail-typo
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpus}
spec:
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-known
  namespace: ml-training
  labels: {plimsoll.dev/tier: compute}
spec:
  containers: [{name: main, resources: {limits: {}}}]
