# Denied: no A10G node in this cluster has four GPUs.
apiVersion: v1
kind: Pod
metadata:
  name: train-wide
  namespace: ml-training
  labels:
    plimsoll.dev/tier: gpu
    plimsoll.dev/accelerator-type: a10g
spec:
  containers:
    - name: main
      image: trainer
      resources:
        limits:
          memory: 16Gi
          nvidia.com/gpu: 4
