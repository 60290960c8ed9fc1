{{- /* The ValidatingAdmissionPolicies in files/, which deploy/ installs too. A trial guards no listener, route or Secret. */}}
{{- $files := eq .Values.mode "monitor" | ternary (list "nesting") (list "listeners" "nesting" "parents" "secrets") }}
{{- range $file := $files }}
{{- range $.Files.Get (printf "files/%s.yaml" $file) | splitList "\n---\n" }}
{{- $object := fromYaml . }}
{{- $_ := set $object.metadata "labels" (include "gateway-cert.labels" $ | fromYaml) }}
{{- /* The policy sets no annotation on a Gateway that it does not see. */}}
{{- if and (eq $file "listeners") $object.spec.matchConstraints }}
{{- range $key, $selector := pick $.Values.policy "namespaceSelector" "objectSelector" }}
{{- if $selector }}
{{- $_ := set $object.spec.matchConstraints $key $selector }}
{{- end }}
{{- end }}
{{- end }}
---
{{ toYaml $object }}
{{- end }}
{{- end }}
