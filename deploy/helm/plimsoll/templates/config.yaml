{{- if and .Values.policy .Values.policyFile }}
{{- fail "set either policy or policyFile, not both; to drop an earlier policy, upgrade with --reset-then-reuse-values --set policy=null" }}
{{- end }}
{{- $policy := merge (dict "apiVersion" "plimsoll.dev/v1" "kind" "Policy") (.Values.policy | default dict) | toYaml }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "plimsoll.metadata" (list . "") | nindent 2 }}
data:
  {{- dict "policy.yaml" (.Values.policyFile | default $policy) | toYaml | nindent 2 }}
  {{- with .Values.catalogFile }}
  catalog.json: {{ toJson . }}
  {{- end }}
  {{- if eq .Values.extender.mode "selfManaged" }}
  {{- $message := "extender.mode=selfManaged needs extender.selfManaged.clientCA; see docs/install.md" }}
  client-ca.crt: {{ required $message .Values.extender.selfManaged.clientCA | toJson }}
  {{- end }}
