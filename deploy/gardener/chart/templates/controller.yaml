{{- $registry := required "set registry to where the module and the image are" .Values.registry }}
{{- $manifests := required "this chart has no manifests for the shoots. Package it with `make gardener`" (.Files.Get "files/shoot.yaml") }}
{{- $manifests = replace "registry.example.com" $registry $manifests }}
{{- with .Values.serverImage }}
{{- $manifests = regexReplaceAllLiteral "ghcr.io/kubewarden/\\S+" $manifests . }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: gateway-cert-gardener
  namespace: {{ .Release.Namespace | quote }}
data:
  shoot.yaml: {{ toJson $manifests }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway-cert-gardener
  namespace: {{ .Release.Namespace | quote }}
spec:
  # It elects no leader. No shoot's traffic or writes depend on it.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: gateway-cert-gardener}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gateway-cert-gardener
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-runtime-apiserver: allowed
        networking.resources.gardener.cloud/to-all-shoots-kube-apiserver-tcp-443: allowed
      annotations:
        checksum/manifests: {{ sha256sum $manifests | quote }}
    spec:
      serviceAccountName: gateway-cert-gardener
      priorityClassName: gardener-system-900
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: controller
          image: {{ printf "%s/gateway-cert:v%s" $registry .Chart.AppVersion | quote }}
          args: [gardener, --manifests=/config/shoot.yaml]
          ports:
            - {name: health, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /config, readOnly: true}
      volumes:
        - {name: config, configMap: {name: gateway-cert-gardener}}
