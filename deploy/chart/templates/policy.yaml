{{- if gt (int .Values.policy.timeoutEvalSeconds) (int .Values.policy.timeoutSeconds) }}
{{- fail "policy.timeoutEvalSeconds is more than policy.timeoutSeconds, which Kubewarden refuses. Lower the first or raise the second" }}
{{- end }}
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: gateway-cert-policy
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  module: {{ include "gateway-cert.module" . | quote }}
  mode: {{ .Values.mode | quote }}
  policyServer: {{ .Values.policy.server | quote }}
  settings: {{- include "gateway-cert.settings" . | nindent 4 }}
  rules:
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: [v1, v1beta1]
      resources: [gateways]
      operations: [CREATE, UPDATE]
  mutating: true
  backgroundAudit: false
  {{- /* A trial guards no listener, so an outage of the policy server need not block a write. */}}
  failurePolicy: {{ eq .Values.mode "monitor" | ternary "Ignore" "Fail" }}
  timeoutEvalSeconds: {{ .Values.policy.timeoutEvalSeconds }}
  timeoutSeconds: {{ .Values.policy.timeoutSeconds }}
  contextAwareResources:
    - {apiVersion: cert-manager.io/v1, kind: Certificate}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet}
    - {apiVersion: v1, kind: Namespace}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute}
    - {apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant}
    - {apiVersion: k8s.f5net.com/v1, kind: F5BnkGateway}
    - {apiVersion: cfgate.io/v1alpha1, kind: CloudflareTunnel}
  {{- range $key, $value := pick .Values.policy "namespaceSelector" "objectSelector" "allowInsideAdmissionControllerNamespace" }}
  {{- if $value }}
  {{ $key }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
