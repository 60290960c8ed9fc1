apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway-cert-server
  namespace: gateway-cert-system
spec:
  replicas: 2
  # A Pod that cannot load its policies never gets ready, and so replaces none that runs.
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: gateway-cert-policy
      app.kubernetes.io/component: server
  template:
    metadata:
      labels: *labels
      # kustomization.yaml copies the ConfigMap's files to here, and the server reads these. A change then rolls
      # the Pods, and an old Pod that restarts meanwhile still has the settings that it ran with.
      annotations:
        gateway-cert-operator.io/policies: ""
        gateway-cert-operator.io/sources: ""
    spec:
      serviceAccountName: gateway-cert-standalone
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector: {matchLabels: *labels}
      containers:
        - name: policy-server
          image: ghcr.io/kubewarden/adm-controller/policy-server:v1.37.2
          args:
            - --port=8443
            - --cert-file=/pki/tls.crt
            - --key-file=/pki/tls.key
            - --policies=/config/policies.yml
            - --sources-path=/config/sources.yml
            - --policies-download-dir=/tmp
            - --sigstore-cache-dir=/tmp/sigstore
          # The default is the node's CPUs, and each worker has a request's objects in memory.
          env: [{name: KUBEWARDEN_WORKERS, value: "4"}]
          ports:
            - {name: https, containerPort: 8443}
            - {name: readiness, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /readiness, port: readiness}
          # It goes on answering until the Service has stopped sending to it.
          lifecycle:
            preStop: {sleep: {seconds: 5}}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: pki, mountPath: /pki, readOnly: true}
            - {name: config, mountPath: /config, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: pki, secret: {secretName: gateway-cert-server}}
        - name: config
          downwardAPI:
            items:
              - {path: policies.yml, fieldRef: {fieldPath: "metadata.annotations['gateway-cert-operator.io/policies']"}}
              - {path: sources.yml, fieldRef: {fieldPath: "metadata.annotations['gateway-cert-operator.io/sources']"}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway-cert-server
  namespace: gateway-cert-system
spec:
  selector:
    app.kubernetes.io/name: gateway-cert-policy
    app.kubernetes.io/component: server
  ports:
    - {name: https, port: 8443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway-cert-server
  namespace: gateway-cert-system
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: gateway-cert-policy
      app.kubernetes.io/component: server
