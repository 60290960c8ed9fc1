apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gateway-cert-certificates
rules:
  # It changes only those that have its label.
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gateway-cert-certificates
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gateway-cert-certificates
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: gateway-cert-system
