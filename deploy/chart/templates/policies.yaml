{{- $module := include "gateway-cert.module" . }}
{{- range $host := without (include "gateway-cert.hosts" . | fromJsonArray) "standalone" }}
{{- $name := include "gateway-cert.policyName" $host }}
{{- $server := eq $host "shared" | ternary $.Values.policy.server "gateway-cert" }}
{{- range $suffix, $spec := include "gateway-cert.policies" $ | fromYaml }}
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: {{ $name }}{{ $suffix }}
  labels: {{- include "gateway-cert.labels" $ | nindent 4 }}
  {{- if and (not $suffix) $.Values.policy.detachRoutes }}
  annotations: {gateway-cert-operator.io/detach-routes: {{ join "," $.Values.policy.detachRoutes | quote }}}
  {{- end }}
spec: {{- set $spec "policyServer" $server | toYaml | nindent 2 }}
{{- end }}
---
{{- /* deploy/settings-check.yaml gives the reasons. */}}
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: {{ $name }}-settings
  labels: {{- include "gateway-cert.labels" $ | nindent 4 }}
spec:
  module: {{ $module | quote }}
  mode: protect
  policyServer: {{ $server | quote }}
  rules:
    - apiGroups: [policies.kubewarden.io]
      apiVersions: [v1]
      resources: [clusteradmissionpolicies]
      operations: [CREATE, UPDATE]
  objectSelector:
    matchLabels: {{- include "gateway-cert.labels" $ | nindent 6 }}
  matchConditions:
    - name: same-module
      expression: {{ printf "object.spec.module == %q" $module | quote }}
  contextAwareResources: {{- include "gateway-cert.gatewayInputs" $ | nindent 4 }}
  mutating: false
  backgroundAudit: false
  failurePolicy: Ignore
  timeoutEvalSeconds: 10
  timeoutSeconds: 10
{{- end }}
