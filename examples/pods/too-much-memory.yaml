# Denied: with its sidecars, it outgrows every A10G node.
apiVersion: v1
kind: Pod
metadata:
  name: notebook-large
  namespace: ml-notebooks
  labels:
    plimsoll.dev/tier: gpu
    plimsoll.dev/accelerator-type: a10g
spec:
  containers:
    - name: main
      image: trainer
      resources:
        limits:
          memory: 30Gi
          nvidia.com/gpu: 1
