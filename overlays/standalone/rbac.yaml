apiVersion: v1
kind: ServiceAccount
metadata:
  name: gateway-cert-standalone
  namespace: gateway-cert-system
---
# For the companion. Bind it also to whoever runs `gateway-cert plan`.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gateway-cert-settings
  namespace: gateway-cert-system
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
  namespace: gateway-cert-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gateway-cert-settings
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: gateway-cert-system
