{{- /* The schema knows the keys. Only the planner, which the companion's image has, knows what their entries may be. */}}
{{- /* On an upgrade it also looks for routes that the new settings would detach, with the account that the companion has by then. */}}
{{- $isLive := and .Release.IsUpgrade (lookup "v1" "ServiceAccount" .Release.Namespace "gateway-cert") }}
{{- if and .Values.controller.enabled (or .Values.settings $isLive) }}
{{- $args := list "check-settings" "/config/settings.json" }}
{{- if $isLive }}
{{- $args = concat $args (list "--live" (print "--detach-routes=" (join "," .Values.policy.detachRoutes))) }}
{{- $args = concat $args (include "gateway-cert.policyFlags" . | fromJsonArray) }}
{{- end }}
apiVersion: batch/v1
kind: Job
metadata:
  name: gateway-cert-check-settings
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 0
  template:
    metadata:
      annotations: {{ merge (dict "gateway-cert-operator.io/settings" (include "gateway-cert.settings" .)) (.Values.controller.podAnnotations | default dict) | toJson }}
      {{- /* A sidecar would keep the Job from ending. */}}
      labels: {sidecar.istio.io/inject: "false"}
    spec:
      restartPolicy: Never
      {{- if $isLive }}
      serviceAccountName: gateway-cert
      {{- else }}
      automountServiceAccountToken: false
      {{- end }}
      {{- include "gateway-cert.pod" . | nindent 6 }}
      containers:
        - name: check-settings
          args: {{ toJson $args }}
          {{- /* It holds the cluster's objects whole for a moment, which the companion does not. */}}
          resources: {{ omit (.Values.controller.resources | default dict) "limits" | toJson }}
          {{- include "gateway-cert.container" . | nindent 10 }}
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
      volumes:
        - name: config
          downwardAPI:
            items:
              - {path: settings.json, fieldRef: {fieldPath: "metadata.annotations['gateway-cert-operator.io/settings']"}}
{{- end }}
