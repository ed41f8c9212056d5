{{/* Short enough for the longest suffix to fit in 63 characters. */}}
{{- define "plimsoll.name" -}}
{{- ternary .Release.Name (printf "%s-plimsoll" .Release.Name) (contains "plimsoll" .Release.Name) | trunc 44 | trimSuffix "-" -}}
{{- end }}

{{- define "plimsoll.host" -}}
{{ include "plimsoll.name" . }}.{{ .Release.Namespace }}.svc
{{- end }}

{{/* The names that the serving certificate covers, as a JSON list. */}}
{{- define "plimsoll.hosts" -}}
{{ prepend (.Values.certificates.extraHosts | default list) (include "plimsoll.host" .) | toJson }}
{{- end }}

{{- define "plimsoll.secret" -}}
{{- if eq .Values.certificates.mode "existing" -}}
{{ required "certificates.mode=existing needs certificates.existingSecret" .Values.certificates.existingSecret }}
{{- else -}}
{{ include "plimsoll.name" . }}-{{ ternary "tls" "issued" (eq .Values.certificates.mode "self") }}
{{- end }}
{{- end }}

{{- define "plimsoll.labels" -}}
app.kubernetes.io/name: plimsoll
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes (list $ suffix). */}}
{{- define "plimsoll.clusterMetadata" -}}
name: {{ include "plimsoll.name" (first .) }}{{ last . }}
labels: {{- include "plimsoll.labels" (first .) | nindent 2 }}
{{- end }}

{{/* The same for a namespaced object. It ends with the labels, so that more can follow. */}}
{{- define "plimsoll.metadata" -}}
namespace: {{ (first .).Release.Namespace | quote }}
{{ include "plimsoll.clusterMetadata" . }}
{{- end }}

{{/* Takes (list $ component). */}}
{{- define "plimsoll.selector" -}}
app.kubernetes.io/name: plimsoll
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes (list $ suffix kind role account-suffix), and binds a Role or a ClusterRole at its own scope. */}}
{{- define "plimsoll.binding" -}}
{{- $root := first . -}}
{{- $kind := index . 2 -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- include (ternary "plimsoll.metadata" "plimsoll.clusterMetadata" (eq $kind "Role")) (slice . 0 2) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ index . 3 | quote }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "plimsoll.name" $root }}{{ last . }}
    namespace: {{ $root.Release.Namespace | quote }}
{{- end }}

{{/* Takes (list $ url tlsConfig). */}}
{{- define "plimsoll.extenders" -}}
{{- $extender := (first .).Values.extender -}}
extenders:
  - urlPrefix: {{ index . 1 | quote }}
    filterVerb: filter
    prioritizeVerb: prioritize
    preemptVerb: preempt
    weight: {{ $extender.weight }}
    nodeCacheCapable: true
    ignorable: true
    httpTimeout: {{ $extender.timeoutSeconds }}s
    enableHTTPS: true
    tlsConfig: {{- toYaml (last .) | nindent 6 }}
{{- end }}
