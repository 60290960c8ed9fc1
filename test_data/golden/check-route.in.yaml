- settings: {allowedNamespaces: [shop], checks: deny, enforceHostnames: false, protectRoutes: false}
  grants: {shop/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [shop.io, "*.shop.io"]}}}
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}, listeners: [{name: http, port: 80, protocol: HTTP}, {name: raw, port: 1, protocol: TCP}]}}
  objects:
    Service shop/web: {}
    ListenerSet shop/more: {spec: {listeners: [{name: api, hostname: api.shop.io, port: 443, protocol: HTTPS}]}}
# None of these is rejected, even under deny.
- admit: HTTPRoute shop/web
  objects: {HTTPRoute shop/web: {spec: {hostnames: [shop.io]}}}
- admit: HTTPRoute shop/web
  objects:
    HTTPRoute shop/web:
      spec:
        parentRefs:
          - {name: edge, namespace: infra, sectionName: https}
          - {name: edge, namespace: infra, sectionName: http}
          - {name: edge, namespace: infra, sectionName: auto-web-wildcard-shop-io}
          - {name: edge, namespace: infra, port: 1}
          - {name: edge}
          - {name: mesh, group: "", kind: Service}
# The most specific listener may be in a ListenerSet.
- admit: HTTPRoute shop/web
  objects:
    HTTPRoute shop/web:
      spec:
        hostnames: [api.shop.io]
        parentRefs: [{name: edge, namespace: infra, sectionName: https}, {name: more, kind: ListenerSet}, {name: none, kind: ListenerSet}]
- admit: HTTPRoute blog/web
  objects: {HTTPRoute blog/web: {spec: {hostnames: [shop.io], rules: []}}}
# Without a grant, it does not learn whether a Service exists.
- admit: HTTPRoute infra/web
  objects:
    Service infra/alias: {spec: {type: ExternalName, ports: null}}
    Service infra/web: {}
    HTTPRoute infra/web:
      spec:
        rules:
          - backendRefs: [{name: web, port: 8080}, {name: none, port: 80}, {name: alias, port: 443}, {name: bucket, kind: S3, group: example.com}]
          - backendRefs: [{name: web, namespace: shop, port: 80}, {name: none, namespace: shop, port: 80}, {name: none, port: 80}]
- admit: HTTPRoute infra/web
  grants: {shop/all: {spec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: infra}], to: [{group: "", kind: Service}]}}}
  objects: {HTTPRoute infra/web: {spec: {rules: [{backendRefs: [{name: web, namespace: shop, port: 80}, {name: none, namespace: shop, port: 80}]}]}}}
- admit: HTTPRoute infra/web
  failing: {Gateway: down, Service: down}
