apiVersion: v1
kind: Pod
metadata:
  name: fail-no-such-label
  namespace: ml-training
spec:
  nodeSelector: {disk: ssd}
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: fail-two-zones
  namespace: ml-training
spec:
  nodeSelector: {topology.kubernetes.io/zone: us-east-1a}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [us-east-1b]}]
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-second-term
  namespace: ml-training
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [moon-1]}]
          - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [us-east-1b]}]
  containers: [{name: main, resources: {limits: {}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-open-label
  namespace: ml-training
spec:
  nodeSelector: {karpenter.sh/capacity-type: spot}
  containers: [{name: main, resources: {limits: {}}}]
