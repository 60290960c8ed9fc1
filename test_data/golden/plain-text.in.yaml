- settings: {allowedNamespaces: ["*=*.{namespace}.test"]}
  grants: {shop/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [www.shop.test]}}}
  gateway:
    spec:
      allowedListeners: {namespaces: {from: All}}
      listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
  objects: {Namespace shop: {}, Service shop/web: {}}
# With no redirect, plain HTTP may be what the owner wants.
- admit: HTTPRoute shop/web
  objects: {HTTPRoute shop/web: {spec: {hostnames: [www.shop.test]}}}
- admit: HTTPRoute shop/web
  objects:
    HTTPRoute shop/web: {}
    HTTPRoute infra/to-https:
      spec: {hostnames: ["*.test"], parentRefs: &http [{namespace: infra, name: edge, sectionName: http}], rules: &redirect [{filters: [{requestRedirect: {scheme: https}}]}]}
# The fix, and a route that asks for plain HTTP.
- admit: HTTPRoute shop/web
  objects: {HTTPRoute shop/web: {spec: {parentRefs: [{namespace: infra, name: edge, port: 443}]}}}
- admit: HTTPRoute shop/plain
  objects: {HTTPRoute shop/plain: {spec: {hostnames: [www.shop.test], parentRefs: *http}}}
# Under httpsOnly, only a challenge and a redirect may be there.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/https-only: "true"}}}
- admit: HTTPRoute shop/new
  objects: {HTTPRoute shop/new: {spec: {hostnames: [www.shop.test], parentRefs: *http}}}
- admit: HTTPRoute shop/new
  objects: {HTTPRoute shop/new: {spec: {hostnames: [www.shop.test]}}}
- admit: ListenerSet shop/plain
  objects: {ListenerSet shop/plain: {spec: {listeners: [{name: http, hostname: api.shop.test, port: 80, protocol: HTTP}]}}}
- admit: HTTPRoute shop/redirect
  objects: {HTTPRoute shop/redirect: {spec: {hostnames: [www.shop.test], parentRefs: *http, rules: *redirect}}}
- admit: HTTPRoute shop/solver
  objects:
    HTTPRoute shop/solver:
      metadata: {labels: &solver {acme.cert-manager.io/http01-solver: "true"}}
      spec:
        hostnames: [www.shop.test]
        parentRefs: *http
        rules: [{matches: [{path: {type: Exact, value: /.well-known/acme-challenge/token}}], backendRefs: [{name: web, port: 80}]}]
# The label alone makes no challenge.
- admit: HTTPRoute shop/new
  objects: {HTTPRoute shop/new: {metadata: {labels: *solver}, spec: {hostnames: [www.shop.test], parentRefs: *http}}}
# With attachRoutes too, a route that names only the Gateway is given the port.
- settings: {attachRoutes: true}
  admit: HTTPRoute shop/new
  objects: {HTTPRoute shop/new: {spec: {hostnames: [www.shop.test]}}}
