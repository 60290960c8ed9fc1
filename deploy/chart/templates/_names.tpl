{{/* A cluster has one release, so no name depends on the release's. They are those of deploy/. */}}

{{- define "gateway-cert.labels" -}}
app.kubernetes.io/name: gateway-cert-policy
{{- end }}

{{- define "gateway-cert.podLabels" -}}
{{ include "gateway-cert.labels" . }}
app.kubernetes.io/component: companion
{{- end }}

{{- define "gateway-cert.serverLabels" -}}
{{ include "gateway-cert.labels" . }}
app.kubernetes.io/component: server
{{- end }}

{{- /* Of a host. A ClusterAdmissionPolicy cannot change its server, so a move needs a second name. */}}
{{- define "gateway-cert.policyName" -}}
{{ eq . "dedicated" | ternary "gateway-cert-dedicated" "gateway-cert-policy" }}
{{- end }}

{{- /* Of a host. */}}
{{- define "gateway-cert.bindingName" -}}
gateway-cert-{{ eq . "shared" | ternary "policy" . }}
{{- end }}

{{- define "gateway-cert.registry" -}}
{{ required "set registry to where the module and the image are. Nothing is published: run `make push REGISTRY=…` first" .Values.registry | trimSuffix "/" }}
{{- end }}

{{- define "gateway-cert.module" -}}
{{ or .Values.policy.module (printf "registry://%s/gateway-cert-policy:v%s" (include "gateway-cert.registry" .) .Chart.AppVersion) }}
{{- end }}

{{- define "gateway-cert.image" -}}
{{ or .Values.controller.image (printf "%s/gateway-cert:v%s" (include "gateway-cert.registry" .) .Chart.AppVersion) }}
{{- end }}

{{- /* The Gateways that have tunnels, as a JSON array of NAMESPACE/NAME. */}}
{{- define "gateway-cert.tunnels" -}}
{{ ((.Values.edge).config).gateways | default dict | keys | sortAlpha | toJson }}
{{- end }}

{{- /* That of the Secret with the token of one of those. */}}
{{- define "gateway-cert.tunnelSecret" -}}
gateway-cert-tunnel.{{ replace "/" "." . }}
{{- end }}
