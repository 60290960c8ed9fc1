apiVersion: v1
kind: ServiceAccount
metadata:
  name: gateway-cert
  namespace: gateway-cert-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gateway-cert-companion
rules:
  # The only patch that it sends is an empty one.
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
  # The same for a route, which the policy then attaches.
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
  # It applies the one condition Served.
  - apiGroups: [cert-manager.io]
    resources: [certificates/status]
    verbs: [patch]
  - apiGroups: [policies.kubewarden.io]
    resources: [clusteradmissionpolicies]
    resourceNames: [gateway-cert-policy]
    verbs: [get, list, watch]
  # A new leader lists the Events of the one before, so as not to repeat them.
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [list, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gateway-cert-companion
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gateway-cert-companion
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: gateway-cert-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: gateway-cert-companion
  namespace: gateway-cert-system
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
  namespace: gateway-cert-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: gateway-cert-companion
subjects:
  - kind: ServiceAccount
    name: gateway-cert
    namespace: gateway-cert-system
