{{- if .Values.controller.enabled }}
{{- $host := include "gateway-cert.host" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gateway-cert
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gateway-cert-companion
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
rules:
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways]
    verbs: [list, watch, patch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [referencegrants]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [listenersets]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gatewayclasses]
    verbs: [list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [grpcroutes, httproutes]
    verbs: [list, watch, patch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [tlsroutes]
    verbs: [list, watch]
  - apiGroups: [gateway.envoyproxy.io]
    resources: [backendtrafficpolicies, clienttrafficpolicies, envoyextensionpolicies, envoyproxies, securitypolicies]
    verbs: [list, watch]
  - apiGroups: [gateway.kgateway.dev]
    resources: [trafficpolicies]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [list, watch]
  - apiGroups: [cert-manager.io]
    resources: [certificates/status]
    verbs: [patch]
  {{- if ne $host "standalone" }}
  - apiGroups: [policies.kubewarden.io]
    resources: [clusteradmissionpolicies]
    resourceNames: [{{ include "gateway-cert.policyName" $host }}]
    verbs: [get, list, watch]
  {{- end }}
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [list, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gateway-cert-companion
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gateway-cert-companion
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gateway-cert-companion
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [gateway-cert]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gateway-cert-companion
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gateway-cert-companion
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: {{ .Release.Namespace | quote }}
{{- if eq $host "standalone" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gateway-cert-settings
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [gateway-cert-policy]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: gateway-cert-settings
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gateway-cert-settings
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
{{- end }}
