gateway-cert-policy:
  # A placeholder: push the module to your registry first. See docs/guides/install.md.
  module: &module registry://registry.example.com/gateway-cert-policy:v0.1.0
  # See docs/reference/options.md.
  settings: &settings
    gracePeriodSeconds: 60
    attachRoutes: true
  policyMode: protect
  allowedToMutate: true
  timeoutEvalSeconds: 20
  hostCapabilities: &capabilities [kubernetes/get_resource, kubernetes/list_resources_all, kubernetes/list_resources_by_namespace]
  contextAwareResources: &resources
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
gateway-cert-policy-attach:
  module: *module
  settings: {<<: *settings, only: attach}
  policyMode: protect
  allowedToMutate: true
  timeoutEvalSeconds: 10
  hostCapabilities: *capabilities
  contextAwareResources: *resources
gateway-cert-policy-checks: &checks
  module: *module
  settings: {<<: *settings, only: check}
  policyMode: protect
  allowedToMutate: false
  timeoutEvalSeconds: 10
  hostCapabilities: *capabilities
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
    - {apiVersion: v1, kind: Service}
    - {apiVersion: cfgate.io/v1alpha1, kind: CloudflareAccessPolicy}
gateway-cert-policy-routes: *checks
