apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway-cert
  namespace: gateway-cert-system
spec:
  # Nothing that is being served depends on it. More replicas stand by, and shorten a failover.
  replicas: 1
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: gateway-cert-policy
      app.kubernetes.io/component: companion
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: gateway-cert
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: controller
          # A placeholder: push the image to your registry first. See docs/guides/install.md.
          image: registry.example.com/gateway-cert:v0.1.0
          args: [controller]
          ports:
            - {name: metrics, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          # So that `kubectl describe pod` shows what is missing when it cannot start.
          terminationMessagePolicy: FallbackToLogsOnError
