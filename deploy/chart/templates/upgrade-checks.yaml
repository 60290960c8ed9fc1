{{- /*
Refuses an upgrade after which a replace from Git could drop the managed listeners. It makes no object, and
checks nothing under `helm template`, which has no cluster to look at.
*/}}
{{- if .Release.IsUpgrade }}
{{- /* For each host that is installed, whether it answers. */}}
{{- $isReady := dict }}
{{- if .Capabilities.APIVersions.Has "policies.kubewarden.io/v1/ClusterAdmissionPolicy" }}
{{- range $host := list "shared" "dedicated" }}
{{- with lookup "policies.kubewarden.io/v1" "ClusterAdmissionPolicy" "" (include "gateway-cert.policyName" $host) }}
{{- if not .metadata.deletionTimestamp }}
{{- $_ := set $isReady $host (eq (dig "status" "policyStatus" "" .) "active") }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- with lookup "apps/v1" "Deployment" .Release.Namespace "gateway-cert-server" }}
{{- $_ := set $isReady "standalone" (gt (int (dig "status" "readyReplicas" 0 .)) 0) }}
{{- end }}

{{- $hosts := include "gateway-cert.hosts" . | fromJsonArray }}
{{- $target := first $hosts }}
{{- range $host, $answers := $isReady }}
{{- if and $answers (not (has $host $hosts)) (not (get $isReady $target)) }}
{{- fail (printf "this removes the %s policy before the %s one is ready. Set policy.previousHost=%s until it is" $host $target $host) }}
{{- end }}
{{- end }}

{{- /* Kubewarden's controller refuses the same for the other hosts. */}}
{{- with lookup "v1" "ConfigMap" .Release.Namespace "gateway-cert-policy" }}
{{- $stored := dig "data" "policies.yml" "" . | fromYaml | dig "gateway-cert-policy" "policyMode" "" }}
{{- if and (eq $stored "protect") (eq $.Values.mode "monitor") }}
{{- fail "the policy cannot go from protect back to monitor. Keep mode=protect, or uninstall first" }}
{{- end }}
{{- end }}
{{- end }}
