apiVersion: v1
kind: Pod
metadata:
  name: fail-millibytes
  namespace: ml-training
spec:
  containers: [{name: main, resources: {limits: {memory: 400m}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-no-unit
  namespace: ml-training
spec:
  containers: [{name: main, resources: {limits: {memory: 512}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-stored-with-an-m
  namespace: ml-training
spec:
  containers: [{name: main, resources: {limits: {memory: 1181116006400m}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-fraction
  namespace: ml-training
spec:
  containers: [{name: main, resources: {limits: {memory: 1.1Gi}}}]
