{{- if (.Values.edge).config }}
{{- $labels := merge (dict "app.kubernetes.io/component" "edge") (include "gateway-cert.labels" . | fromYaml) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: gateway-cert-edge
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
data:
  config.yaml: {{ toYaml .Values.edge.config | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway-cert-edge
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  # Two at once could each create the same application. Nothing that is published depends on it.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{ toJson $labels }}
  template:
    metadata:
      labels: {{ toJson $labels }}
      annotations:
        checksum/config: {{ toJson .Values.edge.config | sha256sum | quote }}
    spec:
      serviceAccountName: gateway-cert-edge
      {{- include "gateway-cert.pod" . | nindent 6 }}
      containers:
        - name: edge
          args: {{ concat (list "edge" "--config=/etc/edge/config.yaml" "--token-file=/etc/cloudflare/token") (.Values.edge.extraArgs | default list) | toJson }}
          ports:
            - {name: metrics, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
          resources: {{ .Values.edge.resources | default dict | toJson }}
          volumeMounts:
            - {name: config, mountPath: /etc/edge, readOnly: true}
            - {name: token, mountPath: /etc/cloudflare, readOnly: true}
          {{- include "gateway-cert.container" . | nindent 10 }}
      volumes:
        - name: config
          configMap: {name: gateway-cert-edge}
        - name: token
          secret: {secretName: {{ required "set edge.tokenSecret to the Secret with Cloudflare's API token" .Values.edge.tokenSecret | quote }}}
{{- end }}
