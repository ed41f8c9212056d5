apiVersion: v1
kind: Pod
metadata:
  name: fail-every-core
  namespace: ml-training
  labels: {plimsoll.dev/tier: compute}
spec:
  containers: [{name: main, resources: {limits: {cpu: 32}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-what-is-left
  namespace: ml-training
  labels: {plimsoll.dev/tier: compute}
spec:
  containers: [{name: main, resources: {limits: {cpu: 31750m}}}]
