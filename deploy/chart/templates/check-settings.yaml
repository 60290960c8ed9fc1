{{- /* The schema knows the keys. Only the planner, which the companion's image has, knows what their entries may be. */}}
{{- if and .Values.controller.enabled .Values.settings }}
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
      automountServiceAccountToken: false
      {{- include "gateway-cert.pod" . | nindent 6 }}
      containers:
        - name: check-settings
          args: [check-settings, /config/settings.json]
          {{- include "gateway-cert.container" . | nindent 10 }}
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
      volumes:
        - name: config
          downwardAPI:
            items:
              - {path: settings.json, fieldRef: {fieldPath: "metadata.annotations['gateway-cert-operator.io/settings']"}}
{{- end }}
