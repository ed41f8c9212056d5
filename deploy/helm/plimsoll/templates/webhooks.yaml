{{- define "plimsoll.webhookMetadata" -}}
{{ include "plimsoll.clusterMetadata" (list . "") }}
{{- if eq .Values.certificates.mode "certManager" }}
annotations:
  cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/{{ include "plimsoll.name" . }}
{{- end }}
{{- end }}

{{- /* Takes (list $ path). An injected caBundle is left out, so that an upgrade leaves it alone. */}}
{{- define "plimsoll.webhook" -}}
{{- $root := first . -}}
{{- $values := $root.Values -}}
admissionReviewVersions: [v1]
sideEffects: None
timeoutSeconds: {{ $values.webhook.timeoutSeconds }}
clientConfig:
  service:
    name: {{ include "plimsoll.name" $root }}
    namespace: {{ $root.Release.Namespace | quote }}
    port: {{ $values.service.port }}
    path: {{ last . }}
  {{- if eq $values.certificates.mode "existing" }}
  caBundle: {{ required "certificates.mode=existing needs certificates.caBundle" $values.certificates.caBundle | b64enc }}
  {{- end }}
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      {{- $excluded := $values.webhook.excludeNamespaces | default list }}
      values: {{ concat (list "kube-system" $root.Release.Namespace) $excluded | uniq | toJson }}
    {{- with $values.webhook.namespaceExpressions }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {{- include "plimsoll.webhookMetadata" . | nindent 2 }}
webhooks:
  - name: pods.plimsoll.dev
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    {{- include "plimsoll.webhook" (list . "/validate") | nindent 4 }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  # Always open: an outage must not block a scale-down or the removal of a finalizer. Pods are the boundary.
  - name: changes.plimsoll.dev
    failurePolicy: Ignore
    {{- include "plimsoll.webhook" (list . "/validate") | nindent 4 }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [pods/resize]}
      - apiGroups: [apps]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [deployments, statefulsets, daemonsets, replicasets]
      - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [jobs, cronjobs]}
      - {apiGroups: [karpenter.sh], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [nodepools]}
      - {apiGroups: [karpenter.sh], apiVersions: [v1alpha1], operations: [CREATE, UPDATE], resources: [nodeoverlays]}
      - {apiGroups: [karpenter.k8s.aws], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [ec2nodeclasses]}
      - apiGroups: [karpenter-ibm.sh]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ibmnodeclasses]
{{- if .Values.webhook.mutate }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {{- include "plimsoll.webhookMetadata" . | nindent 2 }}
webhooks:
  - name: mutate.plimsoll.dev
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    reinvocationPolicy: IfNeeded
    {{- include "plimsoll.webhook" (list . "/mutate") | nindent 4 }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
{{- end }}
