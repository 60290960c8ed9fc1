- settings: {allowedNamespaces: ["*=*.{namespace}.apps.io"], checks: deny, enforceHostnames: false}
  grants: {shop/all: {}}
  certificates: {shop/web: {spec: {dnsNames: ["*.shop.apps.io"]}}}
  objects: {Service blog/web: {}, Service infra/web: {}}
  gateway:
    spec:
      allowedListeners: {namespaces: {from: All}}
      listeners: [{name: https, hostname: "*.apps.io", port: 443, protocol: HTTPS, allowedRoutes: {namespaces: {from: All}}}]
# With false, a neighbour's hostname only warns.
- admit: HTTPRoute blog/old
  objects: {HTTPRoute blog/old: {spec: {hostnames: [a.shop.apps.io, old.apps.io]}}}
# The companion's label spares a ListenerSet the warning, and lifts no enforcement.
- admit: ListenerSet blog/labelled
  objects:
    ListenerSet blog/labelled: &labelled
      metadata: {labels: {app.kubernetes.io/managed-by: gateway-cert}, annotations: {gateway-cert-operator.io/for-gateway: infra/edge}}
      spec: {listeners: [{name: a, hostname: d.shop.apps.io, port: 443, protocol: HTTPS}]}
- settings: {enforceHostnames: true, checks: "off"}
  admit: ListenerSet blog/copy
  objects: {ListenerSet blog/labelled: null, ListenerSet blog/copy: *labelled}
- admit: HTTPRoute blog/taken
  objects: {HTTPRoute blog/taken: {spec: {hostnames: [a.shop.apps.io]}}}
- admit: GRPCRoute blog/foreign
  objects: {GRPCRoute blog/foreign: {spec: {hostnames: [free.apps.io]}}}
- admit: HTTPRoute blog/any
  objects: {HTTPRoute blog/any: {}}
- admit: ListenerSet blog/taken
  objects: {ListenerSet blog/taken: {spec: {listeners: [{name: a, hostname: b.shop.apps.io, port: 443, protocol: HTTPS}]}}}
- admit: HTTPRoute blog/own
  objects: {HTTPRoute blog/own: {spec: {hostnames: [a.blog.apps.io]}}}
- admit: HTTPRoute infra/any
  objects: {HTTPRoute infra/any: {}}
# A stored route may be edited, and may not gain another hostname.
- settings: {checks: warn}
  admit: HTTPRoute blog/old
  objects: {HTTPRoute blog/old: {spec: {hostnames: [old.apps.io]}}}
- admit: HTTPRoute blog/old
  objects: {HTTPRoute blog/old: {spec: {hostnames: [old.apps.io, new.apps.io]}}}
# A stored listener holds its hostname while its Certificate is away, even against a namespace with consent.
- settings: {allowedNamespaces: ["*=*.apps.io"]}
  certificates: {shop/web: null}
  admit: HTTPRoute blog/meanwhile
  objects: {HTTPRoute blog/meanwhile: {spec: {hostnames: [c.shop.apps.io]}}}
# A failed list lets no hostname in.
- failing: {Certificate: connection reset}
  admit: HTTPRoute blog/later
  objects: {HTTPRoute blog/later: {spec: {hostnames: [b.blog.apps.io]}}}
