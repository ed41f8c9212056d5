{{- $name := include "plimsoll.name" . }}
{{- $ownCertificates := eq .Values.certificates.mode "self" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "plimsoll.metadata" (list . "") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- /* On the host's network, a new pod may need the ports of an old one. */}}
    rollingUpdate: {maxSurge: 1, maxUnavailable: {{ ternary 1 0 .Values.hostNetwork }}}
  selector:
    matchLabels: {{- include "plimsoll.selector" (list . "webhook") | nindent 6 }}
  template:
    metadata: {{- include "plimsoll.podMetadata" (list . "webhook") | nindent 6 }}
    spec:
      serviceAccountName: {{ $name }}
      hostNetwork: {{ .Values.hostNetwork }}
      {{- include "plimsoll.podSettings" (list . "webhook") | nindent 6 }}
      containers:
        - name: plimsoll
          {{- include "plimsoll.container" . | nindent 10 }}
          args:
            {{- include "plimsoll.serveArgs" . | nindent 12 }}
            - --listen=:{{ .Values.ports.https }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}
            {{- if $ownCertificates }}
            - --tls-secret={{ .Release.Namespace }}/{{ include "plimsoll.secret" . }}
            - --tls-days={{ .Values.certificates.days }}
            {{- range include "plimsoll.hosts" . | fromJsonArray }}
            - {{ print "--tls-host=" . | quote }}
            {{- end }}
            - --validating-webhook={{ $name }}
            {{- if .Values.webhook.mutate }}
            - --mutating-webhook={{ $name }}
            {{- end }}
            {{- else }}
            - --tls-cert=/etc/plimsoll/tls/tls.crt
            - --tls-key=/etc/plimsoll/tls/tls.key
            - --tls-ca=/etc/plimsoll/tls/ca.crt
            {{- end }}
            {{- if eq .Values.extender.mode "selfManaged" }}
            - --client-ca=/etc/plimsoll/config/client-ca.crt
            {{- end }}
            {{- if .Values.overcommit.publish }}
            - --publish-overcommit
            - --lease-namespace={{ .Release.Namespace }}
            {{- end }}
            {{- if ne .Values.page.mode "none" }}
            - --ui-listen={{ ternary "" "127.0.0.1" (eq .Values.page.mode "service") }}:8090
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: https, containerPort: {{ .Values.ports.https }}}
            - {name: ops, containerPort: {{ .Values.ports.ops }}}
            {{- if eq .Values.page.mode "service" }}
            - {name: page, containerPort: 8090}
            {{- end }}
          {{- include "plimsoll.probes" . | nindent 10 }}
          volumeMounts:
            - {name: config, mountPath: /etc/plimsoll/config, readOnly: true}
            {{- if not $ownCertificates }}
            - {name: tls, mountPath: /etc/plimsoll/tls, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ $name }}}}
        {{- if not $ownCertificates }}
        - {name: tls, secret: {secretName: {{ include "plimsoll.secret" . | quote }}}}
        {{- end }}
---
{{ include "plimsoll.budget" (list . "" "webhook") }}
---
apiVersion: v1
kind: Service
metadata: {{- include "plimsoll.metadata" (list . "") | nindent 2 }}
spec:
  {{- with .Values.service.clusterIP }}
  clusterIP: {{ quote . }}
  {{- end }}
  selector: {{- include "plimsoll.selector" (list . "webhook") | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.service.port }}, targetPort: https}
    {{- if eq .Values.page.mode "service" }}
    - {name: page, port: 8090, targetPort: page}
    {{- end }}
