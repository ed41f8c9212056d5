# A valid pod with every field that a snapshot keeps, but for nodeName, which a gated pod may not have.
apiVersion: v1
kind: Pod
metadata:
  generateName: every-field-
  namespace: default
  finalizers: [example.com/keep]
  labels: {app: a, empty: ""}
  annotations: {karpenter.sh/do-not-disrupt: "true", note: "\"naïve\"\n"}
  ownerReferences:
    - {apiVersion: v1, kind: Owner, name: first, uid: u1, controller: false}
    - {apiVersion: v1, kind: Owner, name: second, uid: u2, controller: true}
spec:
  schedulerName: other
  priorityClassName: system-node-critical
  runtimeClassName: heavy
  nodeSelector: {zone: a}
  schedulingGates: [{name: gate}]
  resourceClaims: [{name: claim, resourceClaimName: claim}]
  resources: {requests: {cpu: 8}, limits: {cpu: 16}}
  tolerations: [{key: k, operator: Equal, value: v, effect: NoExecute, tolerationSeconds: 0}, {operator: Exists}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: &requirements [{key: k, operator: In, values: ["", v]}, {key: l, operator: Exists}]
          - {}
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 3, preference: {matchFields: [{key: metadata.name, operator: In, values: [node-001]}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - &term
          topologyKey: zone
          labelSelector: {matchLabels: {a: b}, matchExpressions: *requirements}
          namespaces: [one, two]
          namespaceSelector: {}
          matchLabelKeys: [app]
          mismatchLabelKeys: [empty]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 4, podAffinityTerm: *term}]
  topologySpreadConstraints:
    - topologyKey: zone
      maxSkew: 2
      minDomains: 3
      whenUnsatisfiable: DoNotSchedule
      labelSelector: {matchLabels: {a: b}}
      nodeAffinityPolicy: Ignore
      nodeTaintsPolicy: Honor
      matchLabelKeys: [app]
  initContainers: [{name: side, image: i, restartPolicy: Always, resources: {requests: {cpu: 1500m}}}]
  containers:
    - {name: main, image: i, resources: {requests: {cpu: 2}, limits: {memory: 1Gi, nvidia.com/gpu: 1}}}
    - {name: bare, image: i}
  volumes:
    - {name: scratch, emptyDir: {}}
    - {name: kept, persistentVolumeClaim: {claimName: kept}}
    - name: own
      ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
status:
  phase: Running
  conditions: [{type: PodResizePending, status: "True", reason: Infeasible, lastTransitionTime: "2030-01-01T00:00:00Z"}]
  initContainerStatuses: [{name: side, resources: {requests: {cpu: 3}}}]
  containerStatuses: [{name: main, resources: {requests: {cpu: 4}}, allocatedResources: {cpu: 5}}]
