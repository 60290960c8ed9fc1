# shop serves www.shop.apps.io, and routes old.apps.io on the owner's wildcard. No option but consent is set.
- settings: {allowedNamespaces: ["*=*.{namespace}.apps.io"]}
  grants: {shop/all: {}, blog/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [www.shop.apps.io]}}}
  objects:
    Namespace shop: {}
    Namespace blog: {}
    Service blog/web: {}
    HTTPRoute shop/old: {spec: {hostnames: [old.apps.io]}}
  gateway:
    spec:
      allowedListeners: {namespaces: {from: All}}
      listeners:
        - {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
        - {name: https, hostname: "*.apps.io", port: 443, protocol: HTTPS, allowedRoutes: {namespaces: {from: All}}}
        - {name: raw, port: 8443, protocol: TLS, tls: {mode: Passthrough}, allowedRoutes: {namespaces: {from: All}}}
# A name that a listener holds, that a route holds, and that an entry keeps.
- {admit: HTTPRoute blog/a, objects: {HTTPRoute blog/a: {spec: {hostnames: [www.shop.apps.io]}}}}
- {admit: GRPCRoute blog/a, objects: {GRPCRoute blog/a: {spec: {hostnames: [old.apps.io]}}}}
- {admit: TLSRoute blog/a, objects: {TLSRoute blog/a: {spec: {hostnames: [pay.shop.apps.io]}}}}
# A wildcard above them, and no hostname at all.
- {admit: HTTPRoute blog/a, objects: {HTTPRoute blog/a: {spec: {hostnames: ["*.apps.io"]}}}}
- {admit: HTTPRoute blog/a, objects: {HTTPRoute blog/a: {}}}
# A route that attaches nowhere today could do so later, with no write of its own.
- {admit: HTTPRoute blog/a, objects: {HTTPRoute blog/a: {spec: {hostnames: [www.shop.apps.io], parentRefs: [{namespace: infra, name: edge, sectionName: later}]}}}}
# These take nothing: names that are nobody's, and a redirect from plain HTTP.
- {admit: HTTPRoute blog/free, objects: {HTTPRoute blog/free: {spec: {hostnames: [free.apps.io, a.absent.apps.io]}}}}
- admit: HTTPRoute blog/redirect
  objects:
    HTTPRoute blog/redirect:
      spec:
        parentRefs: [{namespace: infra, name: edge, port: 80}]
        rules: [{filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}]
- {admit: ListenerSet blog/a, objects: {ListenerSet blog/a: {spec: {listeners: [{name: a, hostname: www.shop.apps.io, port: 443, protocol: HTTPS}]}}}}
- {admit: ListenerSet blog/a, objects: {ListenerSet blog/a: {spec: {listeners: [{name: a, port: 443, protocol: TCP}]}}}}
# A certificate with a neighbour's name, wherever that is written. A free name only gets no listener.
- {admit: Certificate blog/web, certificates: {blog/web: {spec: {dnsNames: [www.blog.apps.io, www.shop.apps.io]}}}}
- {admit: Certificate blog/web, certificates: {blog/web: {spec: {dnsNames: [www.blog.apps.io, "*.shop.apps.io"]}}}}
- {admit: Certificate blog/web, certificates: {blog/web: {spec: {dnsNames: [www.blog.apps.io], commonName: www.shop.apps.io}}}}
- {admit: Certificate blog/web, certificates: {blog/web: {spec: {dnsNames: [www.blog.apps.io], literalSubject: "O=Blog, CN=www.shop.apps.io"}}}}
- {admit: Certificate blog/free, certificates: {blog/free: {spec: {dnsNames: [free.io]}}}}
# The checks that only warn can be off.
- {admit: HTTPRoute blog/a, settings: {checks: "off"}, objects: {HTTPRoute blog/a: {spec: {hostnames: [www.shop.apps.io]}}}}
- {admit: Certificate blog/web, certificates: {blog/web: {spec: {dnsNames: [www.shop.apps.io]}}}}
# A list that fails rejects. One that the policy's manifest does not allow only warns.
- {admit: HTTPRoute blog/b, settings: {checks: null}, failing: {GRPCRoute: down}, objects: {HTTPRoute blog/b: {spec: {hostnames: [b.apps.io]}}}}
- {admit: HTTPRoute blog/b, failing: {GRPCRoute: Policy has not been granted access to Kubernetes resources}, objects: {HTTPRoute blog/b: {spec: {hostnames: [b.apps.io]}}}}
# With consent for a handover, blog gets its Certificate and passes its challenge. The label alone lifts nothing.
- admit: Certificate blog/next
  failing: {GRPCRoute: null}
  settings: {allowedNamespaces: ["*=*.{namespace}.apps.io", blog=www.shop.apps.io]}
  certificates: {blog/next: {spec: {dnsNames: [www.shop.apps.io]}}}
- admit: HTTPRoute blog/solver
  objects:
    HTTPRoute blog/solver:
      metadata: &solver {labels: {acme.cert-manager.io/http01-solver: "true"}}
      spec: {hostnames: [www.shop.apps.io], rules: [{matches: [{path: {type: Exact, value: /.well-known/acme-challenge/token}}]}]}
- {admit: HTTPRoute blog/labelled, objects: {HTTPRoute blog/labelled: {metadata: *solver, spec: {hostnames: [www.shop.apps.io]}}}}
# Routes share a hostname if the owner gives exactly that to both, or if its holder lists both. `All` lists nobody.
- admit: HTTPRoute blog/shared
  settings: {allowedNamespaces: [shop=old.apps.io, blog=old.apps.io, shop=www.shop.apps.io]}
  objects: {HTTPRoute blog/shared: {spec: {hostnames: [old.apps.io]}}}
- certificates: {blog/next: null, shop/web: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: All}}}}
- {admit: HTTPRoute blog/api, objects: {HTTPRoute blog/api: {spec: {hostnames: [www.shop.apps.io]}}}}
- certificates: {shop/web: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: "shop, blog"}}}}
- {admit: HTTPRoute blog/api, objects: {HTTPRoute blog/api: {spec: {hostnames: [www.shop.apps.io]}}}}
