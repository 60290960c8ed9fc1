# Those that Kubewarden would write for deploy/policy.yaml and deploy/checks.yaml.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: gateway-cert-policy
  annotations:
    cert-manager.io/inject-ca-from: gateway-cert-system/gateway-cert-server
webhooks:
  - name: gateway-cert-policy.gateway-cert-operator.io
    clientConfig:
      service: {namespace: gateway-cert-system, name: gateway-cert-server, port: 8443, path: /validate/gateway-cert-policy}
    sideEffects: None
    admissionReviewVersions: [v1]
    rules:
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: [v1, v1beta1]
        resources: [gateways]
        operations: [CREATE, UPDATE]
    failurePolicy: Fail
    timeoutSeconds: 25
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: gateway-cert-policy-checks
  annotations:
    cert-manager.io/inject-ca-from: gateway-cert-system/gateway-cert-server
webhooks:
  - name: gateway-cert-policy-checks.gateway-cert-operator.io
    clientConfig:
      service: {namespace: gateway-cert-system, name: gateway-cert-server, port: 8443, path: /validate/gateway-cert-policy-checks}
    sideEffects: None
    admissionReviewVersions: [v1]
    rules:
      - apiGroups: [cert-manager.io]
        apiVersions: [v1]
        resources: [certificates]
        operations: [CREATE, UPDATE]
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: [v1, v1beta1]
        resources: [httproutes, grpcroutes, listenersets]
        operations: [CREATE, UPDATE]
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: [v1, v1beta1]
        resources: [gatewayclasses]
        operations: [DELETE]
      - apiGroups: [core.gardener.cloud]
        apiVersions: [v1beta1]
        resources: [shoots]
        operations: [CREATE, UPDATE]
    # The server cannot start without its own Certificates, which name none.
    matchConditions:
      - name: names-a-gateway
        expression: request.resource.resource != 'certificates' || (has(object.metadata.annotations) && 'gateway-cert-operator.io/gateway-name' in object.metadata.annotations)
    failurePolicy: Ignore
    timeoutSeconds: 10
