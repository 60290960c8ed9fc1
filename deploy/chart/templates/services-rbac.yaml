{{- if and .Values.controller.enabled .Values.controller.defaultGateway }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gateway-cert-services
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [services]
    verbs: [list, watch, patch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gateway-cert-services
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gateway-cert-services
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
