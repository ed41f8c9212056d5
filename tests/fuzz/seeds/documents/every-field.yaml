# Every kind, with every field that the decoders read. Whatever says PRIVATE must stay out of a snapshot.
apiVersion: v1
kind: Pod
metadata: &metadata
  name: a
  namespace: ml
  uid: u1
  creationTimestamp: 2030-01-01T00:00:00Z
  deletionTimestamp: 2030-01-02T00:00:00Z
  labels: {app: a, build: "007", enabled: "on"}
  ownerReferences: [{kind: Owner, name: o, controller: true, uid: PRIVATE}]
  managedFields: [{manager: PRIVATE}]
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: PRIVATE
    karpenter.sh/do-not-disrupt: "true"
    kubernetes.io/config.mirror: hash
    node.koordinator.sh/reservation: '{"resources": {"cpu": 2}}'
    node.koordinator.sh/cpu-normalization-ratio: "1.5"
    scheduling.koordinator.sh/resource-status: '{"numaNodeResources": [{"node": 1}]}'
spec: &pod
  nodeName: a
  schedulerName: other
  priority: 7
  priorityClassName: system-node-critical
  serviceAccountName: PRIVATE
  imagePullSecrets: [{name: PRIVATE}]
  nodeSelector: {zone: a}
  tolerations: [{key: k, operator: Exists}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: &requirements [{key: k, operator: Gt, values: ["1"]}]}]
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchFields: *requirements}}]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {}, matchLabelKeys: [app]}]
  topologySpreadConstraints: [{topologyKey: zone, maxSkew: 2, labelSelector: {matchLabels: {app: a}}}]
  initContainers: [{name: side, restartPolicy: Always, command: [PRIVATE], resources: {requests: {cpu: 1}}}]
  containers:
    - name: main
      image: PRIVATE
      args: [PRIVATE]
      env: [{name: PRIVATE, value: PRIVATE}]
      resources: {requests: {cpu: 2}, limits: {memory: 1Gi}}
  ephemeralContainers: [{name: debug, args: [PRIVATE]}]
  resources: {requests: {cpu: 4}, limits: {cpu: 8}}
  overhead: {cpu: 250m}
  resourceClaims: [{name: c, resourceClaimName: PRIVATE}]
  schedulingGates: [{name: g}]
  volumes: [{name: PRIVATE, secret: {secretName: PRIVATE}}, {persistentVolumeClaim: {claimName: PRIVATE}}]
status:
  phase: Failed
  message: PRIVATE
  podIP: PRIVATE
  conditions: [{type: PodResizePending, status: "True", reason: Infeasible, message: PRIVATE}]
  initContainerStatuses: [{name: side, resources: {requests: {cpu: 3}}}]
  containerStatuses: [{name: main, resources: {}, allocatedResources: {cpu: 5}, state: {terminated: {message: PRIVATE}}}]
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Secret, metadata: {name: PRIVATE}, data: {key: PRIVATE}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: PRIVATE}, data: {key: PRIVATE}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: a}, data: {status: PRIVATE}}
  - {apiVersion: v1, kind: Event, metadata: {name: PRIVATE}, reason: Pulled}
  - &metadata
    metadata:
      name: a
      namespace: ml
      creationTimestamp: 2030-01-01T00:00:00Z
      labels: {app: a}
      annotations:
        note: PRIVATE
        karpenter.sh/do-not-disrupt: "true"
        node.koordinator.sh/reservation: '{"resources": {"cpu": 2}}'
        node.koordinator.sh/cpu-normalization-ratio: "1.5"
    apiVersion: v1
    kind: Namespace
  - <<: *metadata
    kind: Node
    spec: {providerID: PRIVATE, unschedulable: true, taints: &taints [{key: k, value: v, effect: NoExecute}]}
    status:
      capacity: &size {cpu: 4, memory: 16Gi}
      allocatable: {cpu: 3}
      addresses: [{address: PRIVATE}]
      conditions: &not-ready [{type: Ready, status: "False", message: PRIVATE}]
  - {<<: *metadata, kind: Event, reason: InsufficientCapacityError, message: PRIVATE, involvedObject: {name: c}, eventTime: 2031-01-01}
  - {<<: *metadata, kind: ResourceQuota, spec: {hard: *size, scopes: [Terminating]}}
  - {<<: *metadata, kind: Service, spec: {selector: {app: web}}}
  - <<: *metadata
    apiVersion: apps/v1
    kind: Deployment
    spec: &controller
      replicas: 3
      template: &template
        metadata: {labels: {app: a}, annotations: {note: PRIVATE}}
        spec: {containers: [{name: main, env: [{value: PRIVATE}], resources: {limits: *size}}], volumes: [{ephemeral: {a: PRIVATE}}]}
  - {<<: *metadata, apiVersion: apps/v1, kind: DaemonSet, spec: *controller}
  - {<<: *metadata, apiVersion: apps/v1, kind: StatefulSet, spec: *controller}
  - {<<: *metadata, apiVersion: apps/v1, kind: ReplicaSet, spec: *controller}
  - <<: *metadata
    apiVersion: batch/v1
    kind: Job
    spec: &job {parallelism: 5, completions: 4, template: *template}
    status: {conditions: [{type: Complete, status: "True"}]}
  - {<<: *metadata, apiVersion: batch/v1, kind: CronJob, spec: {suspend: true, jobTemplate: {spec: *job}}}
  - <<: *metadata
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    spec: {selector: {}, minAvailable: 50%, maxUnavailable: 1}
    status: {disruptionsAllowed: 2}
  - <<: *metadata
    apiVersion: karpenter.sh/v1
    kind: NodePool
    spec:
      limits: *size
      weight: 3
      replicas: 2
      template:
        metadata: {labels: {a: b}, annotations: {note: PRIVATE}}
        spec:
          requirements: &requirements [{key: k, operator: NotIn, values: [v]}]
          taints: *taints
          startupTaints: *taints
          nodeClassRef: {kind: IBMNodeClass, name: a}
    status: {resources: *size, conditions: *not-ready}
  - <<: *metadata
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    spec:
      userData: PRIVATE
      role: PRIVATE
      amiSelectorTerms: [{id: PRIVATE}, {alias: bottlerocket@latest}]
      blockDeviceMappings: [{deviceName: /dev/xvdb, ebs: {volumeSize: 99Gi, kmsKeyID: PRIVATE}}]
      instanceStorePolicy: RAID0
      kubelet: &kubelet
        {maxPods: 9, podsPerCore: 2, kubeReserved: *size, systemReserved: *size, evictionHard: {memory.available: 5%, nodefs.available: 1Gi}}
    status: {amis: [{id: PRIVATE, requirements: *requirements}], subnets: [{id: PRIVATE, zone: z}]}
  - {<<: *metadata, apiVersion: karpenter-ibm.sh/v1alpha1, kind: IBMNodeClass, spec: {vpc: PRIVATE, zone: z, instanceProfile: p, kubelet: *kubelet}}
  - <<: *metadata
    apiVersion: karpenter.sh/v1alpha1
    kind: NodeOverlay
    spec: {requirements: *requirements, weight: 2, capacity: *size, price: 1.5, priceAdjustment: -10%}
  - <<: *metadata
    apiVersion: karpenter.sh/v1
    kind: NodeClaim
    spec: {requirements: *requirements, resources: {requests: *size}}
    status:
      providerID: PRIVATE
      capacity: *size
      allocatable: *size
      nodeName: a
      conditions: [{type: Launched, status: "True", lastTransitionTime: 2030-01-03T00:00:00Z}]
  - {<<: *metadata, apiVersion: metrics.k8s.io/v1beta1, kind: NodeMetrics, timestamp: 2030-01-04, usage: *size}
  - {<<: *metadata, apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics, containers: [{name: main, usage: *size}]}
  - <<: *metadata
    apiVersion: slo.koordinator.sh/v1alpha1
    kind: NodeMetric
    status:
      updateTime: 2030-01-04
      nodeMetric: {nodeUsage: &usage {resources: *size}, systemUsage: *usage}
      prodReclaimableMetric: {resource: *usage}
      podsMetric: [{namespace: ml, name: a, priority: koord-prod, podUsage: *usage}]
      hostApplicationMetric: [{name: h, priority: koord-batch, usage: *usage}]
  - <<: *metadata
    apiVersion: topology.node.k8s.io/v1alpha1
    kind: NodeResourceTopology
    zones: [{name: node-0, type: Node, resources: [{name: cpu, capacity: 4, allocatable: 3}]}]
