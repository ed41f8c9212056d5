# Denied: only ml-* namespaces may use the gpu tier.
apiVersion: v1
kind: Pod
metadata:
  name: thumbnails
  namespace: web
  labels:
    plimsoll.dev/tier: gpu
    plimsoll.dev/accelerator-type: a10g
spec:
  containers:
    - name: main
      image: trainer
      resources:
        limits:
          memory: 8Gi
          nvidia.com/gpu: 1
