{{- define "plimsoll.monitoringMetadata" -}}
{{ include "plimsoll.metadata" . }}
{{- with (first .).Values.monitoring.labels }}
{{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- /* Takes (list $ suffix component). Headless, so that replicas that are not ready are scraped too. */}}
{{- define "plimsoll.metricsService" -}}
apiVersion: v1
kind: Service
metadata: {{- include "plimsoll.metadata" (list (first .) (print (index . 1) "-metrics")) | nindent 2 }}
    plimsoll.dev/job: {{ include "plimsoll.name" (first .) }}{{ index . 1 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "plimsoll.selector" (list (first .) (last .)) | nindent 4 }}
  ports:
    - {name: ops, port: {{ (first .).Values.ports.ops }}, targetPort: ops}
{{- end }}

{{- $name := include "plimsoll.name" . }}
{{ include "plimsoll.metricsService" (list . "" "webhook") }}
{{- if eq .Values.extender.mode "secondScheduler" }}
---
{{ include "plimsoll.metricsService" (list . "-scheduler" "scheduler") }}
{{- end }}

{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "plimsoll.monitoringMetadata" (list . "") | nindent 2 }}
spec:
  jobLabel: plimsoll.dev/job
  selector:
    matchExpressions:
      - {key: plimsoll.dev/job, operator: In, values: [{{ $name }}, {{ $name }}-scheduler]}
  endpoints:
    - {port: ops, interval: {{ .Values.monitoring.interval }}}
{{- end }}

{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "plimsoll.monitoringMetadata" (list . "") | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | replace "\"plimsoll" (print "\"" $name) | fromYaml | toYaml | nindent 2 }}
{{- end }}

{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "plimsoll.monitoringMetadata" (list . "-dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  plimsoll.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
