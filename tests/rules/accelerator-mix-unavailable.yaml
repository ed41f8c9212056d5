apiVersion: v1
kind: Pod
metadata:
  name: fail-two-vendors
  namespace: ml-training
  labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}
spec:
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1, aws.amazon.com/neuron: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pass-devices-and-cores
  namespace: ml-training
  labels: {plimsoll.dev/tier: neuron}
spec:
  containers: [{name: main, resources: {limits: {aws.amazon.com/neuron: 1, aws.amazon.com/neuroncore: 2}}}]
