apiVersion: plimsoll.dev/v1
kind: Policy
mode: warn
inventory: complete
accelerators: {requireType: true, extendedResourceTolerations: true}
sidecars: {cpu: 100m, memory: 2574Mi, containers: [istio-proxy], namespaces: ["ml-*"]}
thresholds: {warning: 70, critical: 95}
tiers:
  - name: gpu
    nodeSelector: {plimsoll.dev/tier: gpu}
    taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]
    namespaces: ["ml-*"]
    defaultFor: ml-training
    thresholds: {warning: 60}
    egress: [10.0.0.0/8, "2001:db8::1", "*.example.com"]
pools:
  - name: rack
    labels: {plimsoll.dev/tier: gpu}
    taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]
    instanceType: p5.48xlarge
    allocatable: {cpu: 190, memory: 1900Gi, nvidia.com/gpu: 8}
    maxNodes: 4
    expectedNodes: 2
    price: 55.04
    thresholds: {critical: 99}
    reserve: {percent: 10, priority: 1000}
    maxPerPod: {nvidia.com/gpu: 4}
rules: {memory-exceeds-instance: enforce}
namespaces: [{match: "dev-*", mode: audit, rules: {tier-forbidden: "off"}}]
exemptions:
  - {namespace: ops, labels: {team: research}, user: alice, rules: tier-forbidden, expires: 2040-01-31, reason: Migration}
ignoredResources: ["example.com/*"]
karpenter: {vmMemoryOverheadPercent: 7}
scheduling:
  schedulerName: plimsoll
  weights: {fragmentation: 2, wholeNodes: 3, scarcity: 4, packing: 5}
  shortlistAbove: 50
  usageFreshSeconds: 60
  blockSeconds: 90
analysis: {requiredTiers: [gpu], minRequestRatio: 0.1, maxActualRatio: 10, readyWithinSeconds: 600}
tenants: {label: team}
overcommit:
  cpu: {reclaimThreshold: 50, policy: maxUsageRequest, batchThreshold: 40, midThreshold: 30, midStaticReservedPercent: 5}
  memory: {policy: request}
  midMode: static
  midUnallocatedPercent: 20
  metricValidSeconds: 600
  changeThreshold: 5
  refreshSeconds: 120
