{{- /* Refuses a release that could not do what its values say. It makes no object, and checks nothing under `helm template`. */}}
{{- if include "gateway-cert.seesCluster" . }}
{{- if eq (include "gateway-cert.host" .) "standalone" }}
{{- if not (.Capabilities.APIVersions.Has "cert-manager.io/v1/Issuer") }}
{{- fail "found no cert-manager, which issues the policy server's certificate. Install it first" }}
{{- end }}
{{- else if .Values.policy.allowInsideAdmissionControllerNamespace }}
{{- /* Kubewarden's controller passes this flag on to every policy server, and a PolicyServer cannot undo it. */}}
{{- $namespace := include "gateway-cert.kubewardenNamespace" . }}
{{- range (lookup "apps/v1" "Deployment" $namespace "").items }}
{{- range .spec.template.spec.containers }}
{{- if has "--always-accept-admission-reviews-on-deployments-namespace" (.args | default list) }}
{{- fail (printf "policy.allowInsideAdmissionControllerNamespace would do nothing, since Kubewarden accepts every write in %s unseen. Set alwaysAcceptAdmissionReviewsOnDeploymentsNamespace=false in Kubewarden's chart, or use policy.host=standalone" $namespace) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
