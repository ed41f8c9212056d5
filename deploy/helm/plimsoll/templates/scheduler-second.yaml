{{- if eq .Values.extender.mode "secondScheduler" }}
{{- $name := print (include "plimsoll.name" .) "-scheduler" }}
{{- $own := .Values.extender.secondScheduler }}
{{- $url := printf "https://127.0.0.1:%d" (int .Values.ports.https) }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "plimsoll.metadata" (list . "-scheduler") | nindent 2 }}
data:
  scheduler.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection:
      resourceNamespace: {{ quote .Release.Namespace }}
      resourceName: {{ $name }}
    profiles:
      - schedulerName: {{ quote $own.name }}
    {{- include "plimsoll.extenders" (list . $url (dict "caFile" "/etc/plimsoll/tls/ca.crt")) | nindent 4 }}
---
# Apart from the webhook's pods, so that they neither share the scheduler's rights nor fail with it.
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "plimsoll.metadata" (list . "-scheduler") | nindent 2 }}
spec:
  replicas: {{ $own.replicas }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "plimsoll.selector" (list . "scheduler") | nindent 6 }}
  template:
    metadata: {{- include "plimsoll.podMetadata" (list . "scheduler") | nindent 6 }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "plimsoll.podSettings" (list . "scheduler") | nindent 6 }}
      initContainers:
        # The scheduler reads its authority only once, so each pod makes a pair that will outlive it.
        - name: certs
          {{- include "plimsoll.container" . | nindent 10 }}
          args: [certs, --out=/etc/plimsoll/tls, --days=3650, --force]
          volumeMounts:
            - {name: tls, mountPath: /etc/plimsoll/tls}
        # A sidecar: it starts before the scheduler and stops after it.
        - name: plimsoll
          restartPolicy: Always
          {{- include "plimsoll.container" . | nindent 10 }}
          args:
            {{- include "plimsoll.serveArgs" . | nindent 12 }}
            - --listen=127.0.0.1:{{ .Values.ports.https }}
            - --tls-cert=/etc/plimsoll/tls/tls.crt
            - --tls-key=/etc/plimsoll/tls/tls.key
          ports:
            - {name: ops, containerPort: {{ .Values.ports.ops }}}
          {{- include "plimsoll.probes" . | nindent 10 }}
          volumeMounts:
            - {name: config, mountPath: /etc/plimsoll/config, readOnly: true}
            - {name: tls, mountPath: /etc/plimsoll/tls, readOnly: true}
      containers:
        - name: kube-scheduler
          image: {{ $own.image.repository }}:{{ $own.image.tag | default (regexFind "^v[0-9.]+" .Capabilities.KubeVersion.Version) }}
          command: [kube-scheduler]
          args:
            - --config=/etc/kube-scheduler/scheduler.yaml
            - --secure-port=10259
            - --authentication-skip-lookup
          resources: {{- toYaml $own.resources | nindent 12 }}
          {{- include "plimsoll.lockedDown" . | nindent 10 }}
          ports:
            - {name: scheduler, containerPort: 10259}
          livenessProbe:
            httpGet: {path: /healthz, port: scheduler, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 8
          readinessProbe:
            httpGet: {path: /healthz, port: scheduler, scheme: HTTPS}
          volumeMounts:
            - {name: scheduler, mountPath: /etc/kube-scheduler, readOnly: true}
            - {name: tls, mountPath: /etc/plimsoll/tls, readOnly: true}
      volumes:
        - {name: config, configMap: {name: {{ include "plimsoll.name" . }}}}
        - {name: scheduler, configMap: {name: {{ $name }}}}
        - {name: tls, emptyDir: {medium: Memory, sizeLimit: 1Mi}}
---
{{ include "plimsoll.budget" (list . "-scheduler" "scheduler") }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "plimsoll.metadata" (list . "-scheduler") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "plimsoll.metadata" (list . "-scheduler") | nindent 2 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name }}], verbs: [get, update]}
---
{{ include "plimsoll.binding" (list . "-scheduler" "Role" $name "-scheduler") }}
---
{{ include "plimsoll.binding" (list . "-scheduler" "ClusterRole" "system:kube-scheduler" "-scheduler") }}
---
{{ include "plimsoll.binding" (list . "-scheduler-volumes" "ClusterRole" "system:volume-scheduler" "-scheduler") }}
---
{{ include "plimsoll.binding" (list . "-extender" "ClusterRole" (include "plimsoll.name" .) "-scheduler") }}
{{- end }}
