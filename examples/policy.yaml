# docs/policy.md describes every key.
apiVersion: plimsoll.dev/v1
kind: Policy
mode: enforce
inventory: auto
accelerators:
  requireType: true
sidecars: # need = other containers + max(allowance, the named containers present)
  memory: 2574Mi
  containers: [istio-proxy, executor, nginx]
thresholds: {warning: 80, critical: 90}
tiers:
  - name: compute
    nodeSelector: {plimsoll.dev/tier: compute}
  - name: gpu
    nodeSelector: {plimsoll.dev/tier: gpu}
    taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
    namespaces: ["ml-*"]
    egress: [10.0.0.0/8, 192.0.2.10, models.example.com]
  - name: neuron
    nodeSelector: {plimsoll.dev/tier: neuron}
    taints: [{key: aws.amazon.com/neuron, effect: NoSchedule}]
    namespaces: ["ml-*"]
tenants:
  label: team
