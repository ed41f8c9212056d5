apiVersion: v1
kind: Pod
metadata:
  name: fail-whole-volume
  namespace: ml-training
spec:
  containers: [{name: main, resources: {limits: {ephemeral-storage: 200Gi}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-what-is-left
  namespace: ml-training
spec:
  containers: [{name: main, resources: {limits: {ephemeral-storage: 179Gi}}}]
