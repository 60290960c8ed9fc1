apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gateway-cert-policy
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
rules:
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [get, list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gatewayclasses, gateways, grpcroutes, httproutes, listenersets, referencegrants, tlsroutes]
    verbs: [get, list, watch]
  - apiGroups: [gateway.envoyproxy.io]
    resources: [backendtrafficpolicies, clienttrafficpolicies, envoyextensionpolicies, envoyproxies, securitypolicies]
    verbs: [get, list, watch]
  - apiGroups: [gateway.kgateway.dev]
    resources: [trafficpolicies]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces, services]
    verbs: [get, list, watch]
  - apiGroups: [k8s.f5net.com]
    resources: [f5-bnkgateways]
    verbs: [get, list, watch]
  - apiGroups: [cfgate.io]
    resources: [cloudflareaccesspolicies, cloudflaretunnels]
    verbs: [get, list, watch]
{{- range $host := include "gateway-cert.hosts" . | fromJsonArray }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "gateway-cert.bindingName" $host }}
  labels: {{- include "gateway-cert.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: gateway-cert-policy
subjects:
  - kind: ServiceAccount
    {{- if eq $host "shared" }}
    name: {{ include "gateway-cert.sharedAccount" $ | quote }}
    {{- else }}
    name: gateway-cert-{{ $host }}
    {{- end }}
    {{- if eq $host "standalone" }}
    namespace: {{ $.Release.Namespace | quote }}
    {{- else }}
    namespace: {{ include "gateway-cert.kubewardenNamespace" $ | quote }}
    {{- end }}
{{- end }}
