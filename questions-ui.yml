# The form writes a default into the settings as if it had been chosen, so only verifyRbac has one.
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
