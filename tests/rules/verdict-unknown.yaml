apiVersion: v1
kind: Pod
metadata:
  name: fail-device-claim
  namespace: ml-training
spec:
  resourceClaims: [{name: gpu, resourceClaimName: mine}]
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-type-not-in-catalog
  namespace: ml-training
spec:
  nodeSelector: {node.kubernetes.io/instance-type: m6i.new}
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-plain
  namespace: ml-training
spec:
  containers: [{name: main, resources: {limits: {}}}]
