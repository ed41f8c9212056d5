image:
  # Build deploy/Dockerfile, push the image, and name it here.
  repository: plimsoll
  tag: "" # Defaults to the chart's appVersion.
  digest: "" # Takes the place of the tag.
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The keys of a policy (docs/policy.md), such as {mode: warn}. Edits apply without a restart.
policy: {}
# Or a whole policy file: --set-file policyFile=policy.yaml
policyFile: ""
# Instance types and prices to lay over the built-in ones: --set-file catalogFile=catalog.json
catalogFile: ""

webhook:
  # Fail refuses new pods while no replica answers. Other requests always fail open.
  failurePolicy: Ignore
  timeoutSeconds: 2
  # Never sent to Plimsoll, in addition to kube-system and its own namespace.
  excludeNamespaces: []
  # Further conditions that a namespace must meet: [{key: team, operator: Exists}]
  namespaceExpressions: []
  mutate: true

certificates:
  # self: the replicas make, share, inject and renew their own.
  # certManager: cert-manager does.
  # existing: you do, in existingSecret (tls.crt, tls.key, ca.crt) and caBundle.
  mode: self
  days: 365 # For self and certManager.
  extraHosts: []
  issuerRef: {} # For certManager. Empty creates a private authority.
  existingSecret: ""
  caBundle: "" # PEM

extender:
  # none: admission only.
  # selfManaged: your kube-scheduler calls the Service; the chart renders its configuration.
  # secondScheduler: the chart runs a kube-scheduler with Plimsoll beside it, for EKS, GKE and AKS.
  mode: none
  weight: 10
  timeoutSeconds: 2
  selfManaged:
    clientCA: "" # PEM: the authority of the scheduler's client certificate.
    url: "" # Defaults to the Service's clusterIP if that is set, else to its name.
    folder: /etc/kubernetes/plimsoll # On the scheduler's host: ca.crt, scheduler.crt and scheduler.key.
    kubeconfig: /etc/kubernetes/scheduler.conf
  secondScheduler:
    name: plimsoll # For spec.schedulerName.
    replicas: 2
    image:
      repository: kube-scheduler # Put your registry in front.
      tag: "" # Defaults to the cluster's version.
    resources:
      requests: {cpu: 100m, memory: 256Mi}

# Writes batch and mid resources into the status of nodes.
overcommit:
  publish: false

# The capacity page, on port 8090.
# portForward: plain HTTP on the pod's loopback.
# service: HTTPS through the Service, for bearer tokens that are bound to the <name>-viewer ClusterRole.
page:
  mode: none

monitoring:
  serviceMonitor: false
  alerts: false # A PrometheusRule.
  dashboard: false # A ConfigMap for Grafana's sidecar.
  labels: {} # On all three, for your Prometheus to select them by.
  interval: 30s

service:
  port: 443
  clusterIP: ""

replicas: 2
shutdownDelaySeconds: 10 # For the pod's removal to reach every API server.
ports: {https: 8443, ops: 8080}
hostNetwork: false # For a control plane that cannot reach pod addresses.
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 1Gi}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
priorityClassName: ""
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
podAnnotations: {}
podLabels: {}
extraArgs: []
