{{- if eq .Values.certificates.mode "certManager" }}
{{- $name := include "plimsoll.name" . }}
{{- $hours := mulf .Values.certificates.days 24 | ceil | int }}
{{- if not .Values.certificates.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "plimsoll.metadata" (list . "-root") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "plimsoll.metadata" (list . "-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: {{ mul $hours 10 }}h
  # With the same key, the renewed authority vouches for certificates that the old one signed.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "plimsoll.metadata" (list . "-ca") | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "plimsoll.metadata" (list . "") | nindent 2 }}
spec:
  secretName: {{ include "plimsoll.secret" . }}
  duration: {{ $hours }}h
  dnsNames: {{ include "plimsoll.hosts" . }}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {{ .Values.certificates.issuerRef | default (dict "name" (print $name "-ca")) | toJson }}
{{- end }}
