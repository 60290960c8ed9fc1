# Nothing is published at this address. `make artifacthub REGISTRY=…` writes a copy with yours.
version: 0.1.0
name: gateway-cert-policy
displayName: Gateway listeners from Certificates
createdAt: 2026-12-25T10:44:48Z
description: Gives a Gateway its HTTPS listeners from annotated cert-manager Certificates
license: Apache-2.0
category: networking
containersImages:
- name: policy
  image: registry.example.com/gateway-cert-policy:v0.1.0
keywords:
- gateway api
- cert-manager
- tls
- listeners
install: |
  The chart installs the policy, the RBAC that its lookups need, and the companion. Once `make push` has put them in the registry:
  ```console
  helm install gateway-cert-policy oci://registry.example.com/charts/gateway-cert-policy -n gateway-cert-system --create-namespace
  ```
  To look at the module alone, with [kwctl](https://docs.kubewarden.io/howtos/install-kwctl):
  ```console
  kwctl pull registry.example.com/gateway-cert-policy:v0.1.0
  ```
provider:
  name: gateway-cert-policy
recommendations:
- url: https://artifacthub.io/packages/helm/kubewarden/admission-controller
annotations:
  kubewarden/contextAwareResources: |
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
  kubewarden/mutation: 'true'
  kubewarden/questions-ui: |
    questions:
      - variable: verifyRbac
        label: Verify RBAC
        type: boolean
        default: true
        group: Before you install
        description: >-
          This form installs the policy alone. Its policy server also needs the RBAC in deploy/rbac.yaml, and a timeoutEvalSeconds of 20.
          While that RBAC is missing, a Gateway write gains no listener and gets a warning. With this off, it would time out.
          The Helm chart installs the RBAC, the companion and the checks.
      - variable: port
        label: Port
        type: int
        min: 1
        max: 65535
        group: Listeners
        tooltip: The port of the managed listeners, 443 if unset. Traefik's chart needs 8443.
      - variable: allowedNamespaces
        label: Allowed namespaces
        type: array[
        group: Tenants
        tooltip: >-
          Who besides the Gateway's namespace may add hostnames, as NAMESPACE or NAMESPACE=HOSTNAME. Once this is set,
          even to an empty list, a tenant that it leaves out loses its listeners.
      - variable: allowedNamespaceSelector
        label: Namespace selector
        type: string
        group: Tenants
        tooltip: A label selector, as kubectl -l takes it. A namespace needs to match it as well as an entry above.
      - variable: allowedIssuers
        label: Allowed issuers
        type: array[
        group: Tenants
        tooltip: The issuers that a route or a Service may name, such as ClusterIssuer/letsencrypt or Issuer/*. Secret/NAME lets a route bring that Secret. Unset, none.
      - variable: enforceHostnames
        label: Enforce hostnames
        type: boolean
        group: Tenants
        tooltip: Left out, a tenant is rejected for another namespace's hostname. True also wants consent for a free one, and false only warns.
      - variable: allowedRoutes
        label: Allowed routes
        type: string
        group: Tenants
        tooltip: >-
          All, Same, or namespaces with commas between them. Unset, the Certificate's namespace and the Gateway's.
      - variable: tlsOptions
        label: TLS options
        type: map[
        group: Listeners
        tooltip: The tls.options of each managed listener. Their keys are those of your implementation.
      - variable: waitForIssuance
        label: Wait for issuance
        type: boolean
        group: Listeners
        tooltip: A hostname gets its listener only once its Certificate is Ready.
      - variable: maxListenersPerNamespace
        label: Most listeners for each tenant
        type: int
        min: 0
        max: 65535
        group: Tenants
        tooltip: A foreign namespace with this many listeners gains no more. Unset, there is no limit for a namespace.
      - variable: maxNameLength
        label: Longest listener name
        type: int
        min: 15
        max: 253
        group: Listeners
        tooltip: A longer name of a new listener is cut, and ends in a hash. Unset, 253.
      - variable: layout
        label: Layout
        type: enum
        options: [per-hostname, shared, listener-set]
        group: Listeners
        tooltip: A listener for each hostname, one for all, or a ListenerSet for each Certificate. The last needs the companion.
      - variable: profile
        label: Profile
        type: enum
        options: [standard, istio, agentgateway, traefik, gke, f5, cfgate, envoy-gateway, kgateway, nginx, cilium, contour, kong, kong-operator, aws]
        group: Classes
        tooltip: The defaults and checks of one implementation. Unset, it follows the controllerName of each Gateway's class.
      - variable: protectRoutes
        label: Protect routes
        type: boolean
        group: Checks
        tooltip: Rejects a write of a Gateway that would leave a route with no listener, unless the write confirms that. Left out, it is on for Gateways with tenants or managed listeners.
      - variable: httpsOnly
        label: HTTPS only
        type: boolean
        group: Tenants
        tooltip: Keeps tenants' routes off plain HTTP listeners, except for ACME challenges and redirects to HTTPS.
      - variable: certificateSelector
        label: Certificate selector
        type: string
        group: Tenants
        tooltip: A label selector, as kubectl -l takes it. A Certificate that it leaves out loses its listeners.
      - variable: checks
        label: Checks
        type: enum
        options: [warn, deny, "off", quick]
        group: Checks
        tooltip: What a failed check does. Unset, it warns.
      - variable: gracePeriodSeconds
        label: Grace period in seconds
        type: int
        min: 0
        max: 86400
        group: Listeners
        tooltip: How long a listener outlasts its Certificate. Set it only with the companion, which ends each period.
      - variable: attachRoutes
        label: Attach routes
        type: boolean
        group: Listeners
        tooltip: A route follows its hostname to its listener or ListenerSet. It needs a mutating policy whose rules have the routes.
      - variable: listByNamespace
        label: List by namespace
        type: boolean
        group: Checks
        tooltip: Unset or true, a tenant's write lists its own namespace, with watches for each. False lists the whole cluster.
      - variable: classes
        label: Options for each GatewayClass
        type: string
        hide_input: true
        group: Classes
        description: "Write this one in the YAML editor. A map from the name of a GatewayClass to any option that has an annotation, such as traefik: {port: 8443}."
  kubewarden/resources: Gateway
  kubewarden/rules: |
    - apiGroups:
      - gateway.networking.k8s.io
      apiVersions:
      - v1
      - v1beta1
      resources:
      - gateways
      operations:
      - CREATE
      - UPDATE
