# Where the module and the image were pushed, such as registry.example.com/platform.
# A chart that `make push` published has it filled in.
registry: ""

# protect, or monitor for a trial: writers get the warnings, and no listener is changed or guarded.
# Kubewarden lets a policy go from monitor to protect, and not back.
mode: protect

# The policy's options, such as allowedNamespaces. See docs/reference/options.md.
# With the companion, gracePeriodSeconds is 60 and attachRoutes is true, unless they are set here.
settings: {}

policy:
  # The module's whole address, as for a digest. Default: registry://REGISTRY/gateway-cert-policy:vVERSION
  module: ""
  # The namespaces whose routes may lose their listeners by a change of `settings`. Any other such change is refused.
  detachRoutes: []
  # What runs it. See docs/guides/hosting.md.
  #   shared:     a PolicyServer that is there already.
  #   dedicated:  a PolicyServer of its own. The best choice where Kubewarden is installed.
  #   standalone: Kubewarden's policy-server alone, with no Kubewarden installed.
  # Default: a release keeps its host. A first install is shared, or standalone if the cluster has no Kubewarden.
  # `helm template` sees no cluster, and takes shared.
  host: ""
  # During a move, the host that goes on running until the new one is ready.
  previousHost: ""
  # The shared PolicyServer.
  server: default
  # That server's account, which may then list what the policy reads. A dedicated server's is made in the same
  # namespace. Default: as the cluster has them, or policy-server in kubewarden under `helm template`.
  serviceAccount:
    name: ""
    namespace: ""
  # The first write after the policy server starts waits for its watches, and a time-out rejects it.
  timeoutEvalSeconds: 20
  timeoutSeconds: 25
  # Which Gateways it sees. Kubewarden drops matchLabels from the first, so use matchExpressions.
  namespaceSelector: {}
  objectSelector: {}
  # Kubewarden skips its own namespace, unless this is true and its own chart has
  # alwaysAcceptAdmissionReviewsOnDeploymentsNamespace: false. A standalone server skips none.
  allowInsideAdmissionControllerNamespace: false

# The dedicated or standalone policy server.
server:
  # Default: ghcr.io/kubewarden/adm-controller/policy-server:v1.37.2, and for a dedicated server the version of
  # your Kubewarden, which `helm template` cannot find out.
  image: ""
  # While none is ready, Gateways cannot be written.
  replicas: 2
  # The requests that a replica evaluates at once. Kubewarden's default is the node's CPUs, and memory grows with them.
  workers: 4
  # Enough for 10,000 Certificates, or for 2,500 tenants with 40,000 routes. See docs/reference/performance.md.
  resources:
    requests: {cpu: 50m, memory: 256Mi}
    limits: {memory: 1Gi}
  # For pulling the module: a Secret of the type dockerconfigjson in the server's namespace, the registries
  # that have no TLS, and for any other registry a list of PEM certificates to trust.
  registrySecret: ""
  insecureSources: []
  sourceAuthorities: {}
  # Default: the replicas prefer different nodes.
  affinity: {}
  tolerations: []
  priorityClassName: ""
  # These two are for a standalone server alone. On an IPv6 cluster, add --addr=[::].
  imagePullSecrets: []
  extraArgs: []

# Two more policies, with the same module and settings, for Certificates, routes, ListenerSets, Namespaces, GatewayClasses
# and Shoots. Without them, a tenant's route can take a neighbour's requests. See docs/reference/checks.md.
checks:
  enabled: true
  # While the policy server is down, rejects the writes that could take a hostname. With false they go through unchecked.
  failClosed: true
  # The longest that a write waits for it.
  timeoutSeconds: 10
  namespaceSelector: {}

# The companion.
controller:
  enabled: true
  # The image's whole address. Default: REGISTRY/gateway-cert:vVERSION
  image: ""
  imagePullSecrets: []
  # Nothing that is being served depends on it. More replicas stand by, and shorten a failover.
  replicas: 1
  # Set these two to give annotated Services their HTTPRoutes. See docs/guides/services.md.
  defaultGateway: ""
  defaultGatewayNamespace: ""
  # The listener for a Service's hostname that no other serves.
  defaultSectionName: https
  # Gives routes and Services that name an issuer their Certificates. See docs/guides/self-service.md.
  certificatesForRoutes: false
  # The Gateways whose hostnames get DNS records, as NAMESPACE/NAME. See docs/guides/dns.md.
  dnsEndpoints: []
  # More flags, such as --patience=120. See docs/reference/operations.md.
  extraArgs: []
  # Enough for 10,000 hostnames in ListenerSets, with 40,000 routes. See docs/reference/performance.md.
  resources:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {memory: 512Mi}
  podAnnotations: {}
  nodeSelector: {}
  affinity: {}
  tolerations: []
  priorityClassName: ""

# Cloudflare Tunnels and Access logins. Its Pods are placed as the companion's are. See docs/reference/edge.md.
edge:
  # With none, nothing of this is installed.
  config: {}
  # The Secret in the release's namespace whose key `token` is Cloudflare's API token.
  tokenSecret: cloudflare-api-token
  extraArgs: []
  resources:
    requests: {cpu: 10m, memory: 32Mi}
    limits: {memory: 256Mi}
  # One Deployment for each tunnel.
  cloudflared:
    image: cloudflare/cloudflared:2026.8.2
    replicas: 2
    resources:
      requests: {cpu: 10m, memory: 64Mi}
    # For a private CA: a ConfigMap in the release's namespace, which is mounted at /etc/cloudflared/ca.
    caConfigMap: ""

# These two need the companion, and the CRDs of the Prometheus Operator. `labels` are for its selectors.
serviceMonitor:
  enabled: false
  labels: {}

alerts:
  enabled: false
  labels: {}
  # A Gateway with fewer free slots than this, of its 64, is nearly full.
  freeSlots: 8
