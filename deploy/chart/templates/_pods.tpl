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
securityContext:
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
  readOnlyRootFilesystem: true
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{- /* Where the settings are, as a JSON array of flags. */}}
{{- define "gateway-cert.policyFlags" -}}
{{- $host := include "gateway-cert.host" . }}
{{- $flags := dict "dedicated" (print "--policy=" (include "gateway-cert.policyName" $host)) "standalone" (print "--policy-namespace=" .Release.Namespace) }}
{{- get $flags $host | list | compact | toJson }}
{{- end }}
