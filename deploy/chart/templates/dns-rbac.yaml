{{- if and .Values.controller.enabled (or .Values.controller.dnsEndpoints (include "gateway-cert.tunnels" . | fromJsonArray)) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gateway-cert-dns
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
rules:
  - apiGroups: [externaldns.k8s.io]
    resources: [dnsendpoints]
    verbs: [list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gateway-cert-dns
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gateway-cert-dns
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
