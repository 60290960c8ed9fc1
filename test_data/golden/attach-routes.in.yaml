- settings: {attachRoutes: true, allowedNamespaces: ["*=*.{namespace}.test"]}
  grants: {shop/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [www.shop.test]}, status: &ready {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}}
  gateway:
    metadata: {generation: 1}
    spec:
      allowedListeners: {namespaces: {from: All}}
      listeners:
        - {name: http, port: 80, protocol: HTTP}
        - {name: https, hostname: "*.test", port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: wildcard}]}, allowedRoutes: {namespaces: {from: All}}}
  objects: {Namespace shop: {}, Namespace infra: {}, Service shop/web: {}, Service blog/web: {}}
# A route for all listeners has what it needs.
- admit: HTTPRoute shop/all
  objects: {HTTPRoute shop/all: {spec: {hostnames: [www.shop.test]}}}
# One for `https` gets the listener of its hostname instead.
- admit: HTTPRoute shop/pinned
  objects: {HTTPRoute shop/pinned: {metadata: {generation: 1}, spec: {hostnames: [www.shop.test], parentRefs: &https [{namespace: infra, name: edge, sectionName: https}]}}}
# It keeps `https` for a hostname that is still served there.
- admit: HTTPRoute shop/pinned
  objects: {HTTPRoute shop/pinned: {spec: {hostnames: [www.shop.test, api.shop.test], parentRefs: *https}}}
# That hostname gets a Certificate, which takes no traffic until it is issued.
- certificates: {shop/api: {spec: {dnsNames: [api.shop.test]}}}
# The route names its listener before the Gateway has that.
- certificates: {shop/api: {status: *ready}}
- admit: HTTPRoute shop/pinned
  objects: {HTTPRoute shop/pinned: {}}
- {}
- admit: HTTPRoute shop/pinned
  objects: {HTTPRoute shop/pinned: {}}
# A replace from Git changes nothing, even while no Certificate can be listed.
- admit: HTTPRoute shop/pinned
  objects: {HTTPRoute shop/pinned: {spec: {parentRefs: *https}}}
  failing: {Certificate: "the server is busy"}
# Without its Certificates, it is as its author wrote it.
- failing: {Certificate: null}
  certificates: {shop/api: null, shop/web: null}
- admit: HTTPRoute shop/pinned
  objects: {HTTPRoute shop/pinned: {}}
# A new hostname in a ListenerSet: the route has both parents until that exists, and then one.
- settings: {layout: listener-set}
  certificates: {shop/docs: {spec: {dnsNames: [docs.shop.test]}, status: *ready}}
- admit: GRPCRoute shop/docs
  objects: {GRPCRoute shop/docs: {spec: {hostnames: [docs.shop.test]}}}
- admit: GRPCRoute shop/docs
  objects:
    GRPCRoute shop/docs: {}
    ListenerSet shop/auto-docs-edge:
      metadata:
        labels: {app.kubernetes.io/managed-by: gateway-cert}
        annotations: {gateway-cert-operator.io/for-gateway: infra/edge, gateway-cert-operator.io/for-certificate: shop/docs}
      spec:
        listeners:
          - {name: auto-docs-docs-shop-test, hostname: docs.shop.test, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: docs-tls}]}}
# A move that its Certificate confirms is no loss for a route that follows.
- certificates: {shop/docs: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: "true"}}}}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/layout: per-hostname}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/layout: null}}}
  certificates: {shop/docs: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: null}}}}
# Neither a neighbour, nor a redirect to HTTPS, nor a route for another port follows it.
- admit: HTTPRoute blog/docs
  objects: {HTTPRoute blog/docs: {spec: {hostnames: [docs.shop.test]}}}
- admit: HTTPRoute shop/redirect
  objects: {HTTPRoute shop/redirect: {spec: {hostnames: [docs.shop.test], rules: [{filters: [{requestRedirect: {scheme: https}}]}]}}}
- admit: HTTPRoute shop/other-port
  objects: {HTTPRoute shop/other-port: {spec: {hostnames: [docs.shop.test], parentRefs: [{namespace: infra, name: edge, port: 8443}]}}}
# A policy that only checks changes nothing, and one that only attaches rejects nothing.
- settings: {only: check}
  admit: HTTPRoute shop/docs
  objects: {HTTPRoute shop/docs: {spec: {hostnames: [docs.shop.test]}}}
- settings: {"<<": {only: attach}, only: null}
  admit: HTTPRoute blog/docs
  objects: {HTTPRoute blog/docs: {spec: {hostnames: [docs.shop.test]}}}
