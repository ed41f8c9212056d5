# Drops g5.2xlarge from the example cluster's A10G pool, which strands a notebook that needs it.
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
        - {key: node.kubernetes.io/instance-type, operator: In, values: [g5.xlarge]}
