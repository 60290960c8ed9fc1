{{/* What the Pods of the companion's image have in common. */}}

{{- define "gateway-cert.pod" -}}
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- range $key, $value := pick .Values.controller "imagePullSecrets" "nodeSelector" "affinity" "tolerations" "priorityClassName" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{- define "gateway-cert.container" -}}
image: {{ include "gateway-cert.image" . | quote }}
resources: {{ .Values.controller.resources | default dict | toJson }}
securityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
  readOnlyRootFilesystem: true
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}
