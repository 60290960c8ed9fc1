{{- if .Values.alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: gateway-cert
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ merge (include "gateway-cert.labels" . | fromYaml) (.Values.alerts.labels | default dict) | toJson }}
spec:
  groups:
    - name: gateway-cert
      rules:
        - alert: GatewayCertNearlyFull
          expr: min by (gateway) (gateway_cert_free_slots) < {{ .Values.alerts.freeSlots }}
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: {{`Gateway {{ $labels.gateway }} has {{ $value }} of its 64 slots free.`}}
            description: Use wildcards, or move Certificates to another Gateway.
        {{- /* A trial is not meant to converge. */}}
        - alert: GatewayCertNotConverging
          expr: max by (gateway, cause) (gateway_cert_not_converged{{ if eq .Values.mode "monitor" }}{cause!="MonitorMode"}{{ end }}) == 1
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: {{`Gateway {{ $labels.gateway }} does not follow its Certificates ({{ $labels.cause }}).`}}
            description: Its NotConverged Event has the cause and the way out.
        - alert: GatewayCertClaimsRefused
          expr: max by (gateway, reason) (gateway_cert_claims{reason!~"Served|Pending|NotIssued"}) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: {{`Claims on {{ or $labels.gateway "a missing Gateway" }} are not served ({{ $labels.reason }}).`}}
            description: gateway-cert list names each refusal, and so do the Events of the Certificates and routes.
        {{- /* A short-lived certificate is always near its end, so its renewal must be late too. */}}
        - alert: GatewayCertExpiringSoon
          expr: >-
            min by (gateway, certificate) (gateway_cert_certificate_expiration_timestamp_seconds) - time() < 14 * 86400
            unless on (gateway, certificate) gateway_cert_certificate_renewal_timestamp_seconds > time() - 3600
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: {{`Certificate {{ $labels.certificate }} on Gateway {{ $labels.gateway }} expires soon, and is not renewed.`}}
            description: Its conditions and Events say what cert-manager is doing.
        {{- /* Only a leader has the series above, so without one they would all fall silent. */}}
        - alert: GatewayCertCompanionDown
          expr: absent(gateway_cert_leader == 1)
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: No companion leads, or none is scraped.
            description: Listeners keep serving, and new Certificates wait for the next write of their Gateway.
{{- end }}
