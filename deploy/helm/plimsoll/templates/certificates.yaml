{{- if eq .Values.certificates.mode "self" }}
{{- $name := include "plimsoll.name" . }}
# The replicas fill it in. The chart creates it because RBAC cannot limit `create` to one name, and names no data so
# that an upgrade leaves theirs alone.
apiVersion: v1
kind: Secret
metadata: {{- include "plimsoll.metadata" (list . "-tls") | nindent 2 }}
type: Opaque
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "plimsoll.metadata" (list . "-tls") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: [{{ include "plimsoll.secret" . }}], verbs: [get, patch]}
---
{{ include "plimsoll.binding" (list . "-tls" "Role" (print $name "-tls") "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "plimsoll.clusterMetadata" (list . "-tls") | nindent 2 }}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations{{ if .Values.webhook.mutate }}, mutatingwebhookconfigurations{{ end }}]
    resourceNames: [{{ $name }}]
    verbs: [get, patch]
---
{{ include "plimsoll.binding" (list . "-tls" "ClusterRole" (print $name "-tls") "") }}
{{- end }}
