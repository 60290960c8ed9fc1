{{- if and .Values.controller.enabled .Values.controller.certificatesForRoutes }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gateway-cert-certificates
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
rules:
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gateway-cert-certificates
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gateway-cert-certificates
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
