{{- range $gateway := include "gateway-cert.tunnels" . | fromJsonArray }}
{{- $name := printf "cloudflared-%s-%s" (regexReplaceAll "[/.]" $gateway "-" | trunc 32 | trimAll "-") (sha256sum $gateway | trunc 8) }}
{{- $labels := merge (dict "app.kubernetes.io/component" $name) (include "gateway-cert.labels" $ | fromYaml) }}
{{- with $.Values.edge.cloudflared }}
---
# The edge fills it in, and the Pods wait until it has.
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "gateway-cert.tunnelSecret" $gateway | quote }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" $ | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" $ | nindent 4 }}
spec:
  replicas: {{ .replicas }}
  selector:
    matchLabels: {{ toJson $labels }}
  template:
    metadata:
      labels: {{ toJson $labels }}
    spec:
      automountServiceAccountToken: false
      {{- include "gateway-cert.pod" $ | nindent 6 }}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {{ toJson $labels }}}}
      containers:
        - name: cloudflared
          image: {{ .image | quote }}
          args: [tunnel, --no-autoupdate, "--metrics=0.0.0.0:2000", run, --token-file=/etc/cloudflared/tunnel/token]
          ports:
            - {name: metrics, containerPort: 2000}
          readinessProbe:
            httpGet: {path: /ready, port: metrics}
          # It reads its token only at the start, so a new one takes a restart.
          livenessProbe:
            httpGet: {path: /ready, port: metrics}
            failureThreshold: 6
          resources: {{ .resources | default dict | toJson }}
          securityContext:
            runAsUser: 65532
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: tunnel, mountPath: /etc/cloudflared/tunnel, readOnly: true}
            {{- if .caConfigMap }}
            - {name: ca, mountPath: /etc/cloudflared/ca, readOnly: true}
            {{- end }}
      volumes:
        - name: tunnel
          secret:
            secretName: {{ include "gateway-cert.tunnelSecret" $gateway | quote }}
            items: [{key: token, path: token}]
        {{- with .caConfigMap }}
        - name: ca
          configMap: {name: {{ quote . }}}
        {{- end }}
{{- end }}
{{- end }}
