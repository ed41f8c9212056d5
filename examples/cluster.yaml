# A small GPU cluster on Karpenter, as `kubectl get -o yaml` would show it with the noise left out.
# It is built into the binary: any command takes --example.
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default}
spec:
  amiSelectorTerms: [{alias: al2023@latest}]
  blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 200Gi}}]
status:
  subnets: [{zone: us-east-1a}, {zone: us-east-1b}]
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: compute}
spec:
  limits: {cpu: 200}
  template:
    metadata:
      labels: {plimsoll.dev/tier: compute}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [c6i, m6i, r6i]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["33"]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: gpu-a10g}
spec:
  limits: {nvidia.com/gpu: 2}
  template:
    metadata:
      labels: {plimsoll.dev/tier: gpu}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [g5.xlarge, g5.2xlarge]}
---
# This pool has no nodes yet.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: gpu-l40s}
spec:
  limits: {nvidia.com/gpu: 16}
  template:
    metadata:
      labels: {plimsoll.dev/tier: gpu}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [g6e.2xlarge, g6e.4xlarge, g6e.12xlarge]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: gpu-h100}
spec:
  limits: {nvidia.com/gpu: 48}
  template:
    metadata:
      labels: {plimsoll.dev/tier: gpu}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
      requirements:
        - {key: node.kubernetes.io/instance-type, operator: In, values: [p5.48xlarge]}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: neuron}
spec:
  limits: {aws.amazon.com/neuron: 12}
  template:
    metadata:
      labels: {plimsoll.dev/tier: neuron}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints: [{key: aws.amazon.com/neuron, effect: NoSchedule}]
      requirements:
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [inf2]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: log-agent, namespace: kube-system}
spec:
  template:
    spec:
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists}]
      containers: [{name: main, resources: {requests: {cpu: 100m, memory: 256Mi}}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: nvidia-device-plugin, namespace: kube-system}
spec:
  template:
    spec:
      priorityClassName: system-node-critical
      nodeSelector: {plimsoll.dev/tier: gpu}
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers: [{name: main, resources: {requests: {cpu: 50m, memory: 256Mi}}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: neuron-device-plugin, namespace: kube-system}
spec:
  template:
    spec:
      priorityClassName: system-node-critical
      nodeSelector: {plimsoll.dev/tier: neuron}
      tolerations: [{key: aws.amazon.com/neuron, operator: Exists}]
      containers: [{name: main, resources: {requests: {cpu: 50m, memory: 128Mi}}}]
---
apiVersion: v1
kind: Namespace
metadata: {name: ml-training, labels: {team: research}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: ml-training}
spec:
  hard: {requests.cpu: 400, requests.memory: 4Ti, requests.nvidia.com/gpu: 24}
---
apiVersion: v1
kind: Namespace
metadata: {name: ml-notebooks, labels: {team: research}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: ml-notebooks}
spec:
  hard: {requests.cpu: 32, requests.memory: 256Gi, requests.nvidia.com/gpu: 4}
---
apiVersion: v1
kind: Namespace
metadata: {name: ml-serving, labels: {team: inference}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: ml-serving}
spec:
  hard: {requests.cpu: 64, requests.memory: 512Gi, requests.nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Namespace
metadata: {name: web, labels: {team: storefront}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: web}
spec:
  hard: {requests.cpu: 48, requests.memory: 128Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: compute-1
  labels:
    kubernetes.io/hostname: compute-1
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east-1a
    node.kubernetes.io/instance-type: m6i.4xlarge
    karpenter.sh/nodepool: compute
    plimsoll.dev/tier: compute
status:
  capacity: {cpu: 16, memory: 60620Mi, ephemeral-storage: 200Gi, pods: 234}
  allocatable: {cpu: 15890m, memory: 57691Mi, ephemeral-storage: 179Gi, pods: 234}
---
apiVersion: v1
kind: Node
metadata:
  name: compute-2
  labels:
    kubernetes.io/hostname: compute-2
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east-1b
    node.kubernetes.io/instance-type: m6i.4xlarge
    karpenter.sh/nodepool: compute
    plimsoll.dev/tier: compute
status:
  capacity: {cpu: 16, memory: 60620Mi, ephemeral-storage: 200Gi, pods: 234}
  allocatable: {cpu: 15890m, memory: 57691Mi, ephemeral-storage: 179Gi, pods: 234}
---
apiVersion: v1
kind: Node
metadata:
  name: a10g-1
  labels:
    kubernetes.io/hostname: a10g-1
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east-1a
    node.kubernetes.io/instance-type: g5.2xlarge
    karpenter.sh/nodepool: gpu-a10g
    plimsoll.dev/tier: gpu
    karpenter.k8s.aws/instance-gpu-name: a10g
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  capacity: {cpu: 8, memory: 30310Mi, ephemeral-storage: 200Gi, pods: 58, nvidia.com/gpu: 1}
  allocatable: {cpu: 7910m, memory: 29317Mi, ephemeral-storage: 179Gi, pods: 58, nvidia.com/gpu: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: a10g-2
  labels:
    kubernetes.io/hostname: a10g-2
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east-1b
    node.kubernetes.io/instance-type: g5.2xlarge
    karpenter.sh/nodepool: gpu-a10g
    plimsoll.dev/tier: gpu
    karpenter.k8s.aws/instance-gpu-name: a10g
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  capacity: {cpu: 8, memory: 30310Mi, ephemeral-storage: 200Gi, pods: 58, nvidia.com/gpu: 1}
  allocatable: {cpu: 7910m, memory: 29317Mi, ephemeral-storage: 179Gi, pods: 58, nvidia.com/gpu: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: h100-1
  labels:
    kubernetes.io/hostname: h100-1
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east-1a
    node.kubernetes.io/instance-type: p5.48xlarge
    karpenter.sh/nodepool: gpu-h100
    plimsoll.dev/tier: gpu
    karpenter.k8s.aws/instance-gpu-name: h100
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  capacity: {cpu: 192, memory: 1939865Mi, ephemeral-storage: 200Gi, pods: 100, nvidia.com/gpu: 8}
  allocatable: {cpu: 191450m, memory: 1938410Mi, ephemeral-storage: 179Gi, pods: 100, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: h100-2
  labels:
    kubernetes.io/hostname: h100-2
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east-1a
    node.kubernetes.io/instance-type: p5.48xlarge
    karpenter.sh/nodepool: gpu-h100
    plimsoll.dev/tier: gpu
    karpenter.k8s.aws/instance-gpu-name: h100
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  capacity: {cpu: 192, memory: 1939865Mi, ephemeral-storage: 200Gi, pods: 100, nvidia.com/gpu: 8}
  allocatable: {cpu: 191450m, memory: 1938410Mi, ephemeral-storage: 179Gi, pods: 100, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: h100-3
  labels:
    kubernetes.io/hostname: h100-3
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east-1b
    node.kubernetes.io/instance-type: p5.48xlarge
    karpenter.sh/nodepool: gpu-h100
    plimsoll.dev/tier: gpu
    karpenter.k8s.aws/instance-gpu-name: h100
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  capacity: {cpu: 192, memory: 1939865Mi, ephemeral-storage: 200Gi, pods: 100, nvidia.com/gpu: 8}
  allocatable: {cpu: 191450m, memory: 1938410Mi, ephemeral-storage: 179Gi, pods: 100, nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Node
metadata:
  name: neuron-1
  labels:
    kubernetes.io/hostname: neuron-1
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    topology.kubernetes.io/zone: us-east-1a
    node.kubernetes.io/instance-type: inf2.8xlarge
    karpenter.sh/nodepool: neuron
    plimsoll.dev/tier: neuron
    karpenter.k8s.aws/instance-accelerator-name: inferentia2
spec:
  taints: [{key: aws.amazon.com/neuron, effect: NoSchedule}]
status:
  capacity: {cpu: 32, memory: 121241Mi, ephemeral-storage: 200Gi, pods: 234, aws.amazon.com/neuron: 1}
  allocatable: {cpu: 31850m, memory: 118312Mi, ephemeral-storage: 179Gi, pods: 234, aws.amazon.com/neuron: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: shop-1
  namespace: web
  labels: {plimsoll.dev/tier: compute}
  ownerReferences: [{kind: ReplicaSet, name: shop, controller: true}]
spec:
  nodeName: compute-1
  containers: [{name: main, resources: {limits: {cpu: 6, memory: 16Gi}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: shop-2
  namespace: web
  labels: {plimsoll.dev/tier: compute}
  ownerReferences: [{kind: ReplicaSet, name: shop, controller: true}]
spec:
  nodeName: compute-2
  containers: [{name: main, resources: {limits: {cpu: 6, memory: 16Gi}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: etl
  namespace: ml-notebooks
  labels: {plimsoll.dev/tier: compute}
spec:
  nodeName: compute-1
  containers: [{name: main, resources: {limits: {cpu: 4, memory: 24Gi}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: notebook
  namespace: ml-notebooks
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: a10g}
spec:
  nodeName: a10g-1
  tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
  containers: [{name: main, resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pretrain-0
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
  ownerReferences: [{kind: Job, name: pretrain, controller: true}]
spec:
  nodeName: h100-1
  tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
  containers: [{name: main, resources: {limits: {cpu: 128, memory: 1200Gi, nvidia.com/gpu: 6}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: chat-0
  namespace: ml-serving
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
  ownerReferences: [{kind: StatefulSet, name: chat, controller: true}]
spec:
  nodeName: h100-2
  tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
  containers: [{name: main, resources: {limits: {cpu: 24, memory: 200Gi, nvidia.com/gpu: 2}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: embed-0
  namespace: ml-serving
  labels: {plimsoll.dev/tier: neuron, plimsoll.dev/accelerator-type: inferentia2}
  ownerReferences: [{kind: StatefulSet, name: embed, controller: true}]
spec:
  nodeName: neuron-1
  tolerations: [{key: aws.amazon.com/neuron, operator: Exists, effect: NoSchedule}]
  containers: [{name: main, resources: {limits: {cpu: 16, memory: 64Gi, aws.amazon.com/neuron: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: finetune-0
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: l40s}
  ownerReferences: [{kind: Job, name: finetune, controller: true}]
spec:
  tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
  containers: [{name: main, resources: {limits: {cpu: 32, memory: 256Gi, nvidia.com/gpu: 4}}}]
---
# Koordinator's measurements, for overcommit. `capacity --example` judges their age at the time of the newest.
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: compute-1}
status:
  updateTime: "2026-03-09T12:00:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: 5900m, memory: 25Gi}}
    systemUsage: {resources: {cpu: 400m, memory: 2Gi}}
  prodReclaimableMetric: {resource: {resources: {cpu: 3, memory: 10Gi}}}
  podsMetric:
    - {namespace: web, name: shop-1, priority: koord-prod, podUsage: {resources: {cpu: 2500m, memory: 9Gi}}}
    - {namespace: ml-notebooks, name: etl, priority: koord-prod, podUsage: {resources: {cpu: 3, memory: 14Gi}}}
---
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: compute-2}
status:
  updateTime: "2026-03-09T12:00:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: 2400m, memory: 10Gi}}
    systemUsage: {resources: {cpu: 400m, memory: 2Gi}}
  prodReclaimableMetric: {resource: {resources: {cpu: 3, memory: 6Gi}}}
  podsMetric:
    - {namespace: web, name: shop-2, priority: koord-prod, podUsage: {resources: {cpu: 2, memory: 8Gi}}}
---
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: a10g-1}
status:
  updateTime: "2026-03-09T12:00:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: 800m, memory: 7Gi}}
    systemUsage: {resources: {cpu: 300m, memory: 1Gi}}
  prodReclaimableMetric: {resource: {resources: {cpu: 3, memory: 8Gi}}}
  podsMetric:
    - {namespace: ml-notebooks, name: notebook, priority: koord-prod, podUsage: {resources: {cpu: 500m, memory: 6Gi}}}
---
# This one is stale.
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: a10g-2}
status:
  updateTime: "2026-03-09T11:20:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: 300m, memory: 1Gi}}
    systemUsage: {resources: {cpu: 300m, memory: 1Gi}}
---
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: h100-1}
status:
  updateTime: "2026-03-09T12:00:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: 87, memory: 912Gi}}
    systemUsage: {resources: {cpu: 3, memory: 12Gi}}
  prodReclaimableMetric: {resource: {resources: {cpu: 30, memory: 180Gi}}}
  podsMetric:
    - {namespace: ml-training, name: pretrain-0, priority: koord-prod, podUsage: {resources: {cpu: 84, memory: 900Gi}}}
---
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: h100-2}
status:
  updateTime: "2026-03-09T12:00:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: 12, memory: 130Gi}}
    systemUsage: {resources: {cpu: 2, memory: 10Gi}}
  prodReclaimableMetric: {resource: {resources: {cpu: 10, memory: 60Gi}}}
  podsMetric:
    - {namespace: ml-serving, name: chat-0, priority: koord-prod, podUsage: {resources: {cpu: 10, memory: 120Gi}}}
---
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: h100-3}
status:
  updateTime: "2026-03-09T12:00:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: 1, memory: 8Gi}}
    systemUsage: {resources: {cpu: 1, memory: 8Gi}}
---
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: neuron-1}
status:
  updateTime: "2026-03-09T12:00:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: 6500m, memory: 42Gi}}
    systemUsage: {resources: {cpu: 500m, memory: 2Gi}}
  prodReclaimableMetric: {resource: {resources: {cpu: 8, memory: 16Gi}}}
  podsMetric:
    - {namespace: ml-serving, name: embed-0, priority: koord-prod, podUsage: {resources: {cpu: 6, memory: 40Gi}}}
---
apiVersion: topology.node.k8s.io/v1alpha1
kind: NodeResourceTopology
metadata: {name: h100-1}
zones:
  - name: node-0
    type: Node
    resources:
      - {name: cpu, capacity: 96, allocatable: 96, available: 96}
      - {name: memory, capacity: 969932Mi, allocatable: 969932Mi, available: 969932Mi}
  - name: node-1
    type: Node
    resources:
      - {name: cpu, capacity: 96, allocatable: 96, available: 96}
      - {name: memory, capacity: 969932Mi, allocatable: 969932Mi, available: 969932Mi}
