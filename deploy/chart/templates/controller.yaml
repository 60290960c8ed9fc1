{{- if .Values.controller.enabled }}
{{- $args := prepend (include "gateway-cert.policyFlags" . | fromJsonArray) "controller" }}
{{- with .Values.controller }}
{{- if or .defaultGateway .defaultGatewayNamespace }}
{{- $both := "set both controller.defaultGateway and controller.defaultGatewayNamespace, or neither" }}
{{- $args = append $args (print "--default-gateway=" (required $both .defaultGateway)) }}
{{- $args = append $args (print "--default-gateway-namespace=" (required $both .defaultGatewayNamespace)) }}
{{- $args = append $args (print "--default-section-name=" (.defaultSectionName | default "https")) }}
{{- end }}
{{- if .certificatesForRoutes }}
{{- $args = append $args "--certificates-for-routes" }}
{{- end }}
{{- with .dnsEndpoints }}
{{- $args = append $args (print "--dns-endpoints=" (join "," .)) }}
{{- end }}
{{- end }}
{{- with include "gateway-cert.tunnels" . | fromJsonArray }}
{{- $args = append $args (print "--tunnels=" (join "," .)) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway-cert
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.controller.replicas }}
  selector:
    matchLabels: {{- include "gateway-cert.podLabels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gateway-cert.podLabels" . | nindent 8 }}
      {{- with .Values.controller.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: gateway-cert
      {{- include "gateway-cert.pod" . | nindent 6 }}
      containers:
        - name: controller
          args: {{ concat $args (.Values.controller.extraArgs | default list) | toJson }}
          ports:
            - {name: metrics, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
          resources: {{ .Values.controller.resources | default dict | toJson }}
          {{- include "gateway-cert.container" . | nindent 10 }}
{{- else if .Values.controller.defaultGateway }}
{{- fail "the routes come from the companion. Set controller.enabled, or remove controller.defaultGateway" }}
{{- else if .Values.controller.certificatesForRoutes }}
{{- fail "the Certificates come from the companion. Set controller.enabled, or remove controller.certificatesForRoutes" }}
{{- else if or .Values.controller.dnsEndpoints (.Values.edge).config }}
{{- fail "the records come from the companion. Set controller.enabled, or remove controller.dnsEndpoints and edge.config" }}
{{- else if or .Values.serviceMonitor.enabled .Values.alerts.enabled }}
{{- fail "the metrics come from the companion. Set controller.enabled, or turn off serviceMonitor and alerts" }}
{{- end }}
