{{- if (.Values.edge).config }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gateway-cert-edge
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
{{- /* The rules of each namespace's Role. */}}
{{- $rules := dict }}
{{- $secrets := list }}
{{- range include "gateway-cert.tunnels" . | fromJsonArray }}
{{- $endpoints := dict "apiGroups" (list "externaldns.k8s.io") "resources" (list "dnsendpoints") "verbs" (list "list" "watch" "patch") }}
{{- $_ := set $rules (dir .) (list $endpoints) }}
{{- $secrets = append $secrets (include "gateway-cert.tunnelSecret" .) }}
{{- end }}
{{- if $secrets }}
{{- $tokens := dict "apiGroups" (list "") "resources" (list "secrets") "resourceNames" $secrets "verbs" (list "get" "patch") }}
{{- $_ := set $rules .Release.Namespace (append (get $rules .Release.Namespace | default list) $tokens) }}
{{- end }}
{{- range $namespace, $own := $rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gateway-cert-edge
  namespace: {{ $namespace | quote }}
  labels: {{- include "gateway-cert.labels" $ | nindent 4 }}
rules: {{ toJson $own }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gateway-cert-edge
  namespace: {{ $namespace | quote }}
  labels: {{- include "gateway-cert.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gateway-cert-edge
subjects:
  - kind: ServiceAccount
    name: gateway-cert-edge
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
{{- end }}
