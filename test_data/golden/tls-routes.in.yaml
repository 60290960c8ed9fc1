# vault's TLSRoute holds its hostname against another tenant.
- settings: {allowedNamespaces: ["*=*"]}
  grants: {blog/all: {}, vault/all: {}}
  gateway:
    spec:
      listeners:
        - {name: pass, hostname: "*.example.com", port: 443, protocol: TLS, tls: {mode: Passthrough}, allowedRoutes: {namespaces: {from: All}}}
  objects: {TLSRoute vault/api: {spec: {hostnames: [vault.example.com]}}}
  certificates: {blog/web: {spec: {dnsNames: [vault.example.com]}}}
# Its own namespace's claim would detach it.
- certificates: {blog/web: null, vault/web: {spec: {dnsNames: [vault.example.com]}}}
# A cluster that does not serve v1 is asked for v1alpha2, and one that serves neither has no TLSRoutes.
- failing: {TLSRoute: Cannot find resource gateway.networking.k8s.io/v1/TLSRoute}
