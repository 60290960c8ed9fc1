# Those of the policy for Gateways. The other policies in deploy/ have the other kinds.
rules:
  - apiGroups: [gateway.networking.k8s.io]
    apiVersions: [v1, v1beta1]
    resources: [gateways]
    operations: [CREATE, UPDATE]
mutating: true
# An audit stores no mutation, so it would only repeat what admission has checked.
backgroundAudit: false
executionMode: kubewarden-wapc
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
  - {apiVersion: v1, kind: Service}
  - {apiVersion: cfgate.io/v1alpha1, kind: CloudflareAccessPolicy}
hostCapabilities:
  - kubernetes/get_resource
  - kubernetes/list_resources_all
  - kubernetes/list_resources_by_namespace
annotations:
  io.artifacthub.displayName: Gateway listeners from Certificates
  io.artifacthub.resources: Gateway, Certificate, HTTPRoute, GRPCRoute, TLSRoute, ListenerSet, Namespace, GatewayClass, Shoot
  io.artifacthub.keywords: gateway api, cert-manager, tls, listeners
  io.kubewarden.policy.title: gateway-cert-policy
  io.kubewarden.policy.version: 0.1.0
  io.kubewarden.policy.description: Gives a Gateway its HTTPS listeners from annotated cert-manager Certificates
  # A placeholder: nothing is published there. See docs/guides/install.md.
  io.kubewarden.policy.ociUrl: registry.example.com/gateway-cert-policy
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Networking
  io.kubewarden.policy.severity: medium
