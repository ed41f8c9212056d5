apiVersion: v1
kind: Pod
metadata:
  name: fail-by-label
  namespace: web
  labels: {plimsoll.dev/tier: gpu}
spec:
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-by-tier-selector
  namespace: web
spec:
  nodeSelector: {plimsoll.dev/tier: gpu}
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-by-pool-selector
  namespace: web
spec:
  nodeSelector: {karpenter.sh/nodepool: gpu-h100}
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-by-node-name
  namespace: web
spec:
  nodeName: h100-3
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-by-wildcard
  namespace: web
spec:
  tolerations: [{operator: Exists}]
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-by-request
  namespace: web
  labels: {plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-wildcard-held-to-compute
  namespace: web
  labels: {plimsoll.dev/tier: compute}
spec:
  tolerations: [{operator: Exists}]
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-wildcard-no-execute
  namespace: web
spec:
  tolerations: [{operator: Exists, effect: NoExecute}]
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-plain
  namespace: web
spec:
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-allowed-namespace
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
