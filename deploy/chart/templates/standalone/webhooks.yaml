{{- if has "standalone" (include "gateway-cert.hosts" . | fromJsonArray) }}
{{- range $suffix, $spec := include "gateway-cert.policies" . | fromYaml }}
{{- $name := print "gateway-cert-policy" $suffix }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $spec.mutating | ternary "Mutating" "Validating" }}WebhookConfiguration
metadata:
  name: {{ $name }}
  labels: {{- include "gateway-cert.labels" $ | nindent 4 }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/gateway-cert-server
webhooks:
  - name: {{ $name }}.gateway-cert-operator.io
    clientConfig:
      service: {namespace: {{ $.Release.Namespace | quote }}, name: gateway-cert-server, port: 8443, path: /validate/{{ $name }}}
    {{- pick $spec "rules" "failurePolicy" "timeoutSeconds" "namespaceSelector" "objectSelector" "matchConditions" | toYaml | nindent 4 }}
    {{- if $spec.mutating }}
    reinvocationPolicy: IfNeeded
    {{- end }}
    sideEffects: None
    admissionReviewVersions: [v1]
{{- end }}
{{- end }}
