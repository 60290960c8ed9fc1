{{- /* overlays/standalone has the same objects, and gives the reasons. */}}
{{- if has "standalone" (include "gateway-cert.hosts" . | fromJsonArray) }}
{{- $server := include "gateway-cert.server" . | fromJson }}
{{- $capabilities := list "kubernetes/get_resource" "kubernetes/list_resources_all" "kubernetes/list_resources_by_namespace" }}
{{- $policies := dict }}
{{- range $suffix, $spec := include "gateway-cert.policies" . | fromYaml }}
{{- $policy := dict "policyMode" $spec.mode "allowedToMutate" $spec.mutating "hostCapabilities" $capabilities }}
{{- $_ := set $policies (print "gateway-cert-policy" $suffix) (merge (pick $spec "module" "settings" "contextAwareResources" "timeoutEvalSeconds") $policy) }}
{{- end }}
{{- $authorities := dict }}
{{- range $registry, $certificates := $server.sourceAuthorities }}
{{- $entries := list }}
{{- range $certificates }}
{{- $entries = append $entries (dict "type" "Data" "data" .) }}
{{- end }}
{{- $_ := set $authorities $registry $entries }}
{{- end }}
{{- $sources := dict "insecure_sources" ($server.insecureSources | default list) "source_authorities" $authorities }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: gateway-cert-standalone
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: gateway-cert-policy
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
data:
  policies.yml: {{ toYaml $policies | toJson }}
  sources.yml: {{ toYaml $sources | toJson }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway-cert-server
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  replicas: {{ $server.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: {{- include "gateway-cert.serverLabels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gateway-cert.serverLabels" . | nindent 8 }}
      annotations:
        gateway-cert-operator.io/policies: {{ toYaml $policies | toJson }}
        gateway-cert-operator.io/sources: {{ toYaml $sources | toJson }}
    spec:
      serviceAccountName: gateway-cert-standalone
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      {{- $spread := include "gateway-cert.antiAffinity" (dict "app.kubernetes.io/name" "gateway-cert-policy" "app.kubernetes.io/component" "server") | fromYaml }}
      affinity: {{ $server.affinity | default $spread | toJson }}
      {{- range $key, $value := pick $server "imagePullSecrets" "tolerations" "priorityClassName" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      containers:
        - name: policy-server
          image: {{ include "gateway-cert.serverImage" (dict "root" .) | quote }}
          args:
            - --port=8443
            - --cert-file=/pki/tls.crt
            - --key-file=/pki/tls.key
            - --policies=/config/policies.yml
            - --sources-path=/config/sources.yml
            - --policies-download-dir=/tmp
            - --sigstore-cache-dir=/tmp/sigstore
            {{- if $server.registrySecret }}
            - --docker-config-json-path=/registry
            {{- end }}
            {{- range $server.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env: [{name: KUBEWARDEN_WORKERS, value: {{ $server.workers | default 4 | quote }}}]
          ports:
            - {name: https, containerPort: 8443}
            - {name: readiness, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /readiness, port: readiness}
          lifecycle:
            preStop: {sleep: {seconds: 5}}
          resources: {{ $server.resources | default dict | toJson }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: pki, mountPath: /pki, readOnly: true}
            - {name: config, mountPath: /config, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if $server.registrySecret }}
            - {name: registry, mountPath: /registry, readOnly: true}
            {{- end }}
      volumes:
        - {name: pki, secret: {secretName: gateway-cert-server}}
        - name: config
          downwardAPI:
            items:
              - {path: policies.yml, fieldRef: {fieldPath: "metadata.annotations['gateway-cert-operator.io/policies']"}}
              - {path: sources.yml, fieldRef: {fieldPath: "metadata.annotations['gateway-cert-operator.io/sources']"}}
        - {name: tmp, emptyDir: {}}
        {{- with $server.registrySecret }}
        - {name: registry, secret: {secretName: {{ quote . }}, items: [{key: .dockerconfigjson, path: config.json}]}}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway-cert-server
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  selector: {{- include "gateway-cert.serverLabels" . | nindent 4 }}
  ports:
    - {name: https, port: 8443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway-cert-server
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "gateway-cert.serverLabels" . | nindent 6 }}
{{- end }}
