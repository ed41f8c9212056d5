{{- if eq .Values.extender.mode "selfManaged" }}
{{- $own := .Values.extender.selfManaged }}
{{- $host := include "plimsoll.host" . }}
{{- $address := .Values.service.clusterIP | default $host }}
{{- $address = ternary (printf "[%s]" $address) $address (contains ":" $address) }}
{{- $url := $own.url | default (printf "https://%s:%d" $address (int .Values.service.port)) }}
{{- $tls := dict "serverName" $host "caFile" (print $own.folder "/ca.crt") }}
{{- $tls = merge $tls (dict "certFile" (print $own.folder "/scheduler.crt") "keyFile" (print $own.folder "/scheduler.key")) }}
# Nothing mounts this. It is for you to copy to each scheduler.
apiVersion: v1
kind: ConfigMap
metadata: {{- include "plimsoll.metadata" (list . "-scheduler") | nindent 2 }}
data:
  scheduler.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    clientConnection:
      kubeconfig: {{ quote $own.kubeconfig }}
    {{- include "plimsoll.extenders" (list . $url $tls) | nindent 4 }}
{{- end }}
