{{- $name := include "plimsoll.name" . }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "plimsoll.metadata" (list . "") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "plimsoll.clusterMetadata" (list . "") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [nodes, pods, namespaces, services, events], verbs: [list, watch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [daemonsets, deployments, statefulsets], verbs: [list, watch]}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [list, watch]}
  - {apiGroups: [karpenter.sh], resources: [nodepools, nodeclaims, nodeoverlays], verbs: [list, watch]}
  - {apiGroups: [karpenter.k8s.aws], resources: [ec2nodeclasses], verbs: [list, watch]}
  - {apiGroups: [karpenter-ibm.sh], resources: [ibmnodeclasses], verbs: [list, watch]}
  - {apiGroups: [slo.koordinator.sh], resources: [nodemetrics], verbs: [list, watch]}
  - {apiGroups: [metrics.k8s.io], resources: [nodes, pods], verbs: [list]}
---
{{ include "plimsoll.binding" (list . "" "ClusterRole" $name "") }}

{{- if .Values.overcommit.publish }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "plimsoll.clusterMetadata" (list . "-overcommit") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [nodes/status], verbs: [patch]}
  - {apiGroups: [topology.node.k8s.io], resources: [noderesourcetopologies], verbs: [get, list, watch, update]}
---
{{ include "plimsoll.binding" (list . "-overcommit" "ClusterRole" (print $name "-overcommit") "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "plimsoll.metadata" (list . "-overcommit") | nindent 2 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [plimsoll-overcommit], verbs: [get, update]}
---
{{ include "plimsoll.binding" (list . "-overcommit" "Role" (print $name "-overcommit") "") }}
{{- end }}

{{- if ne .Values.page.mode "none" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "plimsoll.clusterMetadata" (list . "-page") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [resourcequotas], verbs: [list, watch]}
  - {apiGroups: [topology.node.k8s.io], resources: [noderesourcetopologies], verbs: [list, watch]}
  {{- if eq .Values.page.mode "service" }}
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  {{- end }}
---
{{ include "plimsoll.binding" (list . "-page" "ClusterRole" (print $name "-page") "") }}
{{- end }}

{{- if eq .Values.page.mode "service" }}
---
# Bind this to whoever may see the page.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "plimsoll.clusterMetadata" (list . "-viewer") | nindent 2 }}
rules:
  - {apiGroups: [plimsoll.dev], resources: [capacity], verbs: [get]}
{{- end }}
