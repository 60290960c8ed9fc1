{{/* What runs the module. See docs/guides/hosting.md. */}}

{{- /* Not empty if lookups work. Under `helm template` each finds nothing, whatever the cluster has. */}}
{{- define "gateway-cert.seesCluster" -}}
{{ if lookup "v1" "Namespace" "" "kube-system" }}true{{ end }}
{{- end }}

{{- /* It is kept in the values, since each template asks and the answer takes lookups. */}}
{{- define "gateway-cert.host" -}}
{{- if not .Values.policy.host }}
{{- $_ := set .Values.policy "host" (include "gateway-cert.defaultHost" .) }}
{{- end }}
{{- .Values.policy.host }}
{{- end }}

{{- /* A release stays on its host, whether Kubewarden has come or gone since. Its ClusterRoleBinding says which that is. */}}
{{- define "gateway-cert.defaultHost" -}}
{{- $hosts := list }}
{{- if .Release.IsUpgrade }}
{{- range $host := without (list "shared" "dedicated" "standalone") .Values.policy.previousHost }}
{{- if lookup "rbac.authorization.k8s.io/v1" "ClusterRoleBinding" "" (include "gateway-cert.bindingName" $host) }}
{{- $hosts = append $hosts $host }}
{{- end }}
{{- end }}
{{- end }}
{{- if $hosts }}
{{- first $hosts }}
{{- else if and (include "gateway-cert.seesCluster" .) (not (include "gateway-cert.kubewarden" . | fromJson)) }}
{{- "standalone" }}
{{- else }}
{{- "shared" }}
{{- end }}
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

{{- /* Kubewarden wants its policy servers at its own version. */}}
{{- define "gateway-cert.serverImage" -}}
{{- $image := (include "gateway-cert.server" .root | fromJson).image }}
{{- $image | default (print "ghcr.io/kubewarden/adm-controller/policy-server:" (.version | default "v1.37.2")) }}
{{- end }}
