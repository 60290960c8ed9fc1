apiVersion: v1
kind: ServiceAccount
metadata:
  name: gateway-cert-gardener
  namespace: {{ .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gateway-cert-gardener
rules:
  - apiGroups: [extensions.gardener.cloud]
    resources: [clusters]
    verbs: [get, list, watch]
  - apiGroups: [extensions.gardener.cloud]
    resources: [extensions, extensions/status]
    resourceNames: [gateway-cert]
    verbs: [get, list, watch, patch]
  - apiGroups: [resources.gardener.cloud]
    resources: [managedresources]
    resourceNames: [gateway-cert]
    verbs: [get, create, patch, delete]
  # That of a ManagedResource is named after its contents.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [gateway-cert-webhook]
    verbs: [get, patch, delete]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [gardener-internal]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gateway-cert-gardener
  namespace: {{ .Release.Namespace | quote }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [gardener-extension-heartbeat]
    verbs: [create, patch]
{{- range $kind := list "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: gateway-cert-gardener
  {{- if eq $kind "Role" }}
  namespace: {{ $.Release.Namespace | quote }}
  {{- end }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: gateway-cert-gardener
subjects:
  - kind: ServiceAccount
    name: gateway-cert-gardener
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
