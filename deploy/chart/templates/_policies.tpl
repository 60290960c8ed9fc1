{{- /*
The policies, whichever host runs them. Each key ends a policy's name, and its value is the spec of a ClusterAdmissionPolicy.
*/}}
{{- define "gateway-cert.policies" }}
{{- /* `helm upgrade --reuse-values` brings no value that the release did not have. */}}
{{- $checks := .Values.checks | default dict }}
{{- /* A trial guards no listener, so an outage of the policy server need not block a write. */}}
{{- $closed := eq .Values.mode "monitor" | ternary "Ignore" "Fail" }}
{{- $settings := include "gateway-cert.settings" . | fromJson }}
{{- $failsClosed := dig "failClosed" true $checks }}
{{- if gt (int .Values.policy.timeoutEvalSeconds) (int .Values.policy.timeoutSeconds) }}
{{- fail "policy.timeoutEvalSeconds is more than policy.timeoutSeconds, which Kubewarden refuses. Lower the first or raise the second" }}
{{- end }}
"":
  {{- include "gateway-cert.anyPolicy" . | nindent 2 }}
  settings: {{ toJson $settings }}
  rules:
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: [v1, v1beta1]
      resources: [gateways]
      operations: [CREATE, UPDATE]
  mutating: true
  failurePolicy: {{ $closed }}
  timeoutEvalSeconds: {{ .Values.policy.timeoutEvalSeconds }}
  timeoutSeconds: {{ .Values.policy.timeoutSeconds }}
  contextAwareResources: {{- include "gateway-cert.gatewayInputs" . | nindent 4 }}
  {{- range $key, $value := pick .Values.policy "namespaceSelector" "objectSelector" }}
  {{- if $value }}
  {{ $key }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
{{- if eq (toString $settings.attachRoutes) "true" }}
-attach:
  {{- include "gateway-cert.anyPolicy" . | nindent 2 }}
  settings: {{ set (deepCopy $settings) "only" "attach" | toJson }}
  rules:
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: [v1, v1beta1]
      resources: [httproutes, grpcroutes]
      operations: [CREATE, UPDATE]
  matchConditions:
    - {name: is-on-a-gateway, expression: {{ include "gateway-cert.isOnAGateway" . | replace "\n" " " | quote }}}
    - {name: is-a-nudge-or-a-change, expression: {{ include "gateway-cert.isANudgeOrAChange" . | replace "\n" " " | quote }}}
  mutating: true
  failurePolicy: Ignore
  timeoutEvalSeconds: {{ $checks.timeoutSeconds | default 10 }}
  timeoutSeconds: {{ $checks.timeoutSeconds | default 10 }}
  contextAwareResources: {{- include "gateway-cert.gatewayInputs" . | nindent 4 }}
{{- end }}
{{- if dig "enabled" true $checks }}
-checks:
  {{- include "gateway-cert.checks" . | nindent 2 }}
  rules:
    {{- include "gateway-cert.tenantRules" . | nindent 4 }}
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: [v1, v1beta1]
      resources: [gatewayclasses]
      operations: [DELETE]
    - apiGroups: [core.gardener.cloud]
      apiVersions: [v1beta1]
      resources: [shoots]
      operations: [CREATE, UPDATE]
  matchConditions:
    - {name: has-something-to-check, expression: {{ include "gateway-cert.hasSomethingToCheck" . | replace "\n" " " | quote }}}
    {{- if $failsClosed }}
    - {name: takes-no-hostname, expression: {{ printf "!(%s)" (include "gateway-cert.canTakeAHostname" .) | replace "\n" " " | quote }}}
    {{- end }}
    - {name: changes-an-object-on-a-gateway, expression: {{ include "gateway-cert.changesAnObjectOnAGateway" . | replace "\n" " " | quote }}}
  failurePolicy: Ignore
{{- if $failsClosed }}
-routes:
  {{- include "gateway-cert.checks" . | nindent 2 }}
  rules: {{- include "gateway-cert.tenantRules" . | nindent 4 }}
  matchConditions:
    - {name: has-something-to-check, expression: {{ include "gateway-cert.hasSomethingToCheck" . | replace "\n" " " | quote }}}
    - {name: can-take-a-hostname, expression: {{ include "gateway-cert.canTakeAHostname" . | replace "\n" " " | quote }}}
  failurePolicy: {{ $closed }}
{{- end }}
{{- end }}
{{- end }}

{{- define "gateway-cert.checks" -}}
{{- $checks := .Values.checks | default dict -}}
{{ include "gateway-cert.anyPolicy" . }}
settings: {{ set (include "gateway-cert.settings" . | fromJson) "only" "check" | toJson }}
mutating: false
timeoutEvalSeconds: {{ $checks.timeoutSeconds | default 10 }}
timeoutSeconds: {{ $checks.timeoutSeconds | default 10 }}
contextAwareResources:
  {{- include "gateway-cert.planInputs" . | nindent 2 }}
  - {apiVersion: v1, kind: Service}
  - {apiVersion: cfgate.io/v1alpha1, kind: CloudflareAccessPolicy}
{{- with $checks.namespaceSelector }}
namespaceSelector: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "gateway-cert.anyPolicy" -}}
module: {{ include "gateway-cert.module" . | quote }}
mode: {{ .Values.mode | quote }}
backgroundAudit: false
{{- if .Values.policy.allowInsideAdmissionControllerNamespace }}
allowInsideAdmissionControllerNamespace: true
{{- end }}
{{- end }}

{{- define "gateway-cert.gatewayInputs" -}}
{{ include "gateway-cert.planInputs" . }}
- {apiVersion: k8s.f5net.com/v1, kind: F5BnkGateway}
- {apiVersion: cfgate.io/v1alpha1, kind: CloudflareTunnel}
{{- end }}

{{- define "gateway-cert.planInputs" -}}
- {apiVersion: cert-manager.io/v1, kind: Certificate}
- {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass}
- {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet}
- {apiVersion: v1, kind: Namespace}
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute}
- {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute}
- {apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute}
- {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TLSRoute}
- {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy}
- {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: ClientTrafficPolicy}
- {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: BackendTrafficPolicy}
- {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyExtensionPolicy}
- {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyProxy}
- {apiVersion: gateway.kgateway.dev/v1alpha1, kind: TrafficPolicy}
- {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway}
- {apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant}
{{- end }}

{{- /* Only the companion ends a grace period and nudges a route, so without it these two are off unless the settings ask for them. */}}
{{- define "gateway-cert.settings" -}}
{{- $settings := .Values.settings | default dict | deepCopy }}
{{- range $key, $default := dict "gracePeriodSeconds" 60 "attachRoutes" true }}
{{- if and $.Values.controller.enabled (kindIs "invalid" (index $settings $key)) }}
{{- $_ := set $settings $key $default }}
{{- end }}
{{- end }}
{{- toJson $settings }}
{{- end }}
