# Admitted, and given the selector, toleration and affinity that its labels stand for.
apiVersion: v1
kind: Pod
metadata:
  name: train
  namespace: ml-training
  labels:
    plimsoll.dev/tier: gpu
    plimsoll.dev/accelerator-type: h100
spec:
  containers:
    - name: main
      image: trainer
      resources:
        limits:
          cpu: 16
          memory: 128Gi
          nvidia.com/gpu: 2
