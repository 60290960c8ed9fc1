{{/* What runs the module. See docs/guides/hosting.md. */}}

{{- define "gateway-cert.host" -}}
{{ .Values.policy.host | default "shared" }}
{{- end }}

{{- /* That, and during a move the one before it, as a JSON array. */}}
{{- define "gateway-cert.hosts" -}}
{{ list (include "gateway-cert.host" .) .Values.policy.previousHost | compact | uniq | toJson }}
{{- end }}

{{- define "gateway-cert.server" -}}
{{ required "the release has no values for a server of its own. Upgrade with --reset-then-reuse-values" .Values.server | toJson }}
{{- end }}

{{- /* Spreads a server's replicas, which have these labels, over the nodes. */}}
{{- define "gateway-cert.antiAffinity" -}}
podAntiAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 100
      podAffinityTerm:
        topologyKey: kubernetes.io/hostname
        labelSelector: {matchLabels: {{ toJson . }}}
{{- end }}

{{- /* Rancher has it elsewhere. Its own webhook says where, whatever its chart is called. */}}
{{- define "gateway-cert.kubewardenNamespace" -}}
{{- $found := "kubewarden" }}
{{- if not .Values.policy.serviceAccount.namespace }}
{{- range (lookup "admissionregistration.k8s.io/v1" "MutatingWebhookConfiguration" "" "").items }}
{{- range .webhooks }}
{{- if eq .name "mclusteradmissionpolicy.kb.io" }}
{{- $found = dig "clientConfig" "service" "namespace" $found . }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- .Values.policy.serviceAccount.namespace | default $found }}
{{- end }}

{{- define "gateway-cert.sharedAccount" -}}
{{- $found := "policy-server" }}
{{- if and (not .Values.policy.serviceAccount.name) (.Capabilities.APIVersions.Has "policies.kubewarden.io/v1/PolicyServer") }}
{{- with lookup "policies.kubewarden.io/v1" "PolicyServer" "" .Values.policy.server }}
{{- $found = .spec.serviceAccountName | default "default" }}
{{- end }}
{{- end }}
{{- .Values.policy.serviceAccount.name | default $found }}
{{- end }}
