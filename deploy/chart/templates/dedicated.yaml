{{- if has "dedicated" (include "gateway-cert.hosts" . | fromJsonArray) }}
{{- $server := include "gateway-cert.server" . | fromJson }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gateway-cert-dedicated
  namespace: {{ include "gateway-cert.kubewardenNamespace" . | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
---
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata:
  name: gateway-cert
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  image: {{ include "gateway-cert.serverImage" (dict "root" . "version" (include "gateway-cert.kubewarden" . | fromJson).version) | quote }}
  replicas: {{ $server.replicas }}
  maxUnavailable: 1
  serviceAccountName: gateway-cert-dedicated
  env: [{name: KUBEWARDEN_WORKERS, value: {{ $server.workers | default 4 | quote }}}]
  {{- $spread := include "gateway-cert.antiAffinity" (dict "kubewarden/policy-server" "gateway-cert") | fromYaml }}
  affinity: {{ $server.affinity | default $spread | toJson }}
  {{- with $server.registrySecret }}
  imagePullSecret: {{ quote . }}
  {{- end }}
  {{- range $key, $value := merge (pick $server "insecureSources" "sourceAuthorities" "tolerations" "priorityClassName") (pick ($server.resources | default dict) "requests" "limits") }}
  {{- if $value }}
  {{ $key }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
{{- end }}
