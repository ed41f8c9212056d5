{{/* What the webhook's pods and the second scheduler's have in common. */}}

{{/* Takes (list $ component). The policy is left out of the checksum, because it is reloaded live. */}}
{{- define "plimsoll.podMetadata" -}}
{{- $values := (first .).Values -}}
{{- $restartOn := list $values.catalogFile (ternary $values.extender "" (eq (last .) "scheduler")) -}}
labels: {{- merge (include "plimsoll.selector" . | fromYaml) ($values.podLabels | default dict) | toYaml | nindent 2 }}
annotations:
  {{- merge (dict "checksum/config" (toJson $restartOn | sha256sum)) ($values.podAnnotations | default dict) | toYaml | nindent 2 }}
{{- end }}

{{/* Takes (list $ component). */}}
{{- define "plimsoll.podSettings" -}}
{{- $values := (first .).Values -}}
enableServiceLinks: false
terminationGracePeriodSeconds: {{ add $values.shutdownDelaySeconds 20 }}
securityContext: {{- toYaml $values.podSecurityContext | nindent 2 }}
{{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- with get $values $key }}
{{ dict $key . | toYaml }}
{{- end }}
{{- end }}
topologySpreadConstraints:
  {{- range $key := list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ $key }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    matchLabelKeys: [pod-template-hash]
    labelSelector:
      matchLabels: {{- include "plimsoll.selector" $ | nindent 8 }}
  {{- end }}
{{- end }}

{{- define "plimsoll.lockedDown" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "plimsoll.container" -}}
{{- with .Values.image -}}
image: {{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
terminationMessagePolicy: FallbackToLogsOnError
resources: {{- toYaml .Values.resources | nindent 2 }}
{{ include "plimsoll.lockedDown" . }}
{{- end }}

{{- define "plimsoll.serveArgs" -}}
- serve
- --ops-listen=:{{ .Values.ports.ops }}
- --policy=/etc/plimsoll/config/policy.yaml
{{- if .Values.catalogFile }}
- --catalog=/etc/plimsoll/config/catalog.json
{{- end }}
{{- end }}

{{- define "plimsoll.probes" -}}
startupProbe:
  httpGet: {path: /healthz, port: ops}
  periodSeconds: 1
  failureThreshold: 60
livenessProbe:
  httpGet: {path: /healthz, port: ops}
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /readyz, port: ops}
  periodSeconds: 2
  timeoutSeconds: 2
{{- end }}

{{/* Takes (list $ suffix component). */}}
{{- define "plimsoll.budget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "plimsoll.metadata" (slice . 0 2) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "plimsoll.selector" (list (first .) (last .)) | nindent 6 }}
{{- end }}
