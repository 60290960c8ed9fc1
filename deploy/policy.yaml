apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: gateway-cert-policy
spec:
  # A placeholder: push the module to your registry first. See docs/guides/install.md.
  module: registry://registry.example.com/gateway-cert-policy:v0.1.0
  # See docs/reference/options.md. with-companion/kustomization.yaml sets gracePeriodSeconds and attachRoutes.
  settings: {}
  rules:
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: [v1, v1beta1]
      resources: [gateways]
      operations: [CREATE, UPDATE]
  mutating: true
  backgroundAudit: false
  # With Ignore, a replace from Git while the policy server is down would drop every managed listener.
  failurePolicy: Fail
  # The first write after a start waits for the policy server's watches to fill, and a time-out
  # rejects it. Kubewarden's default is 2 seconds.
  timeoutEvalSeconds: 20
  timeoutSeconds: 25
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
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyProxy}
    - {apiVersion: gateway.kgateway.dev/v1alpha1, kind: TrafficPolicy}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway}
    - {apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant}
    - {apiVersion: k8s.f5net.com/v1, kind: F5BnkGateway}
    - {apiVersion: cfgate.io/v1alpha1, kind: CloudflareTunnel}
