apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: gateway-cert-policy-checks
spec:
  # kustomization.yaml copies these two from policy.yaml.
  module: registry://registry.example.com/gateway-cert-policy:v0.1.0
  settings: {}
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
  # There is nothing to check of any other Certificate, so its writes do not wait for the policy server.
  matchConditions:
    - name: names-a-gateway
      expression: request.resource.resource != 'certificates' || (has(object.metadata.annotations) && 'gateway-cert-operator.io/gateway-name' in object.metadata.annotations)
  mutating: false
  backgroundAudit: false
  # A check guards no listener, so an outage of the policy server must block none of these writes.
  failurePolicy: Ignore
  # Kubewarden's own time-out is a rejection, so it is as late as Kubewarden allows.
  timeoutEvalSeconds: 10
  timeoutSeconds: 10
  contextAwareResources:
    - {apiVersion: cert-manager.io/v1, kind: Certificate}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet}
    - {apiVersion: v1, kind: Namespace}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute}
    - {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TLSRoute}
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy}
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: ClientTrafficPolicy}
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: BackendTrafficPolicy}
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyExtensionPolicy}
    - {apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway}
    - {apiVersion: v1, kind: Service}
    - {apiVersion: cfgate.io/v1alpha1, kind: CloudflareAccessPolicy}
