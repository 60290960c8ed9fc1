{{/* What the cluster says of its Kubewarden, for a shared or a dedicated server. */}}

{{- /* Its namespace and version as JSON, or {}. Its CRDs outlast it, and its charts have changed names, so this goes by a webhook. */}}
{{- define "gateway-cert.kubewarden" -}}
{{- $found := dict }}
{{- range $configuration := (lookup "admissionregistration.k8s.io/v1" "MutatingWebhookConfiguration" "" "").items }}
{{- range .webhooks }}
{{- if eq .name "mclusteradmissionpolicy.kb.io" }}
{{- $_ := set $found "namespace" (dig "clientConfig" "service" "namespace" "" .) }}
{{- $_ := set $found "version" (dig "metadata" "labels" "app.kubernetes.io/version" "" $configuration) }}
{{- end }}
{{- end }}
{{- end }}
{{- toJson $found }}
{{- end }}

{{- /* A guess could give the RBAC to the wrong account, and each Gateway write would then time out. */}}
{{- define "gateway-cert.kubewardenNamespace" -}}
{{- $found := or .Values.policy.serviceAccount.namespace (include "gateway-cert.kubewarden" . | fromJson).namespace }}
{{- if and (not $found) (include "gateway-cert.seesCluster" .) }}
{{- fail "found no Kubewarden, whose webhook is mclusteradmissionpolicy.kb.io. Install it, name its namespace in policy.serviceAccount.namespace, or set policy.host=standalone" }}
{{- end }}
{{- $found | default "kubewarden" }}
{{- end }}

{{- define "gateway-cert.sharedAccount" -}}
{{- $found := .Values.policy.serviceAccount.name }}
{{- if and (not $found) (include "gateway-cert.seesCluster" .) }}
{{- $server := dict }}
{{- if .Capabilities.APIVersions.Has "policies.kubewarden.io/v1/PolicyServer" }}
{{- $server = lookup "policies.kubewarden.io/v1" "PolicyServer" "" .Values.policy.server }}
{{- end }}
{{- if not $server }}
{{- $_ := include "gateway-cert.kubewardenNamespace" . }}
{{- fail (printf "found no PolicyServer %s. Name another in policy.server, or set policy.host=dedicated" .Values.policy.server) }}
{{- end }}
{{- $found = $server.spec.serviceAccountName | default "default" }}
{{- end }}
{{- $found | default "policy-server" }}
{{- end }}
