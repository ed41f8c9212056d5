apiVersion: v2
name: plimsoll
description: Admission webhook and scheduler extender for GPU clusters
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [gpu, admission, scheduler, karpenter]
