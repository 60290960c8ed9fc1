{{- /* `helm upgrade --reuse-values` brings no value that the release did not have. */}}
{{- $checks := .Values.checks | default dict }}
{{- $routes := dict "apiGroups" (list "gateway.networking.k8s.io") "apiVersions" (list "v1" "v1beta1") "resources" (list "httproutes" "grpcroutes" "listenersets") "operations" (list "CREATE" "UPDATE") }}
{{- if dig "enabled" true $checks }}
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: gateway-cert-policy-checks
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  rules:
    - apiGroups: [cert-manager.io]
      apiVersions: [v1]
      resources: [certificates]
      operations: [CREATE, UPDATE]
    {{- if not $checks.failClosed }}
    - {{ toJson $routes }}
    {{- end }}
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: [v1, v1beta1]
      resources: [gatewayclasses]
      operations: [DELETE]
    - apiGroups: [core.gardener.cloud]
      apiVersions: [v1beta1]
      resources: [shoots]
      operations: [CREATE, UPDATE]
  failurePolicy: Ignore
  {{- include "gateway-cert.checks" . | nindent 2 }}
{{- if $checks.failClosed }}
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: gateway-cert-policy-routes
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  rules:
    - {{ toJson $routes }}
  failurePolicy: Fail
  {{- include "gateway-cert.checks" . | nindent 2 }}
{{- end }}
{{- else if $checks.failClosed }}
{{- fail "the routes are guarded by the checks. Set checks.enabled, or remove checks.failClosed" }}
{{- end }}

{{- /* What the two have in common. */}}
{{- define "gateway-cert.checks" -}}
{{- $checks := .Values.checks | default dict -}}
module: {{ include "gateway-cert.module" . | quote }}
mode: {{ .Values.mode | quote }}
policyServer: {{ .Values.policy.server | quote }}
settings: {{- include "gateway-cert.settings" . | nindent 2 }}
mutating: false
backgroundAudit: false
timeoutEvalSeconds: {{ $checks.timeoutSeconds | default 10 }}
timeoutSeconds: {{ $checks.timeoutSeconds | default 10 }}
contextAwareResources:
  - {apiVersion: cert-manager.io/v1, kind: Certificate}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet}
  - {apiVersion: v1, kind: Namespace}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute}
  - {apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway}
  - {apiVersion: v1, kind: Service}
  - {apiVersion: cfgate.io/v1alpha1, kind: CloudflareAccessPolicy}
{{- with $checks.namespaceSelector }}
namespaceSelector: {{ toJson . }}
{{- end }}
{{- end }}
