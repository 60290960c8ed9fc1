- settings: {allowedNamespaces: [shop, blog], protectRoutes: false}
  grants: {shop/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [shop.io]}}}
  gateway: &whole
    metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: "shop, blog"}}
    spec:
      listeners:
        - &http {name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
        - &https {name: https, hostname: "*.example.com", port: 443, protocol: HTTPS, allowedRoutes: {namespaces: {from: All}}}
  objects:
    HTTPRoute blog/pinned: {spec: {hostnames: [a.example.com], parentRefs: [{namespace: infra, name: edge, sectionName: https}]}}
    GRPCRoute blog/both: {spec: {hostnames: [b.example.com]}}
    HTTPRoute blog/never-served: {spec: {hostnames: [blog.io], parentRefs: [{namespace: infra, name: edge, port: 443}]}}
    HTTPRoute infra/redirect: {spec: {parentRefs: [{name: edge, sectionName: http}], rules: [{}]}}
    HTTPRoute shop/wide: {spec: {hostnames: ["*.io"], parentRefs: [{namespace: infra, name: edge, port: 443}]}}
    HTTPRoute shop/solver:
      metadata: {labels: {acme.cert-manager.io/http01-solver: "true"}}
      spec: {hostnames: [shop.io]}
# Plain HTTP is no substitute for HTTPS.
- gateway: {spec: {listeners: [*http]}}
- gateway: *whole
# A route that keeps HTTPS loses nothing with the HTTP listener.
- gateway: {spec: {listeners: [*https]}}
- gateway: *whole
# From here on, each of these is rejected: a more specific listener, a port, consent, and allowedRoutes.
- settings: {protectRoutes: true}
  gateway: {spec: {listeners: [*http, *https, {name: mine, hostname: "a.example.com", port: 443, protocol: HTTPS}]}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/port: "8443"}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: blog}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: Same}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: sure!}}, spec: {listeners: [*http]}}
# What a tenant has done is not held against the owner's next change.
- certificates: {shop/web: null}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: shop}}}
- certificates: {shop/web: {spec: {dnsNames: [shop.io]}}}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/layout: shared, gateway-cert-operator.io/allowed-routes: All}}}
# The shared listener stays, and has no Secret for the hostname any more.
- certificates: {infra/app: {spec: {dnsNames: [app.test]}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: ""}}}
# A write that loses the annotation is still protected by it.
- settings: {protectRoutes: null, allowedNamespaces: null}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/protect-routes: "true", gateway-cert-operator.io/detach-routes: sure!}}}
- gateway: {metadata: {annotations: null}}
# It goes through once it is confirmed, or if the routes cannot be listed.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: "", gateway-cert-operator.io/detach-routes: "true"}}}
- failing: {HTTPRoute: down}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: null}}, spec: {listeners: [*http]}}
