- settings: {allowedNamespaces: ["*=*"], maxListenersPerNamespace: 2, enforceHostnames: false}
  grants: {shop/all: {}, blog/all: {}}
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
  certificates: {shop/web: {spec: {dnsNames: [shop.io]}}, blog/web: {spec: {dnsNames: [blog.io]}}}
  objects: {HTTPRoute shop/web: {spec: {hostnames: [shop.io]}}}
# The write that changes the layout is told that nothing moves, and the next is not.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/layout: listener-set}}}
- {}
# A hostname that another claim waits for does not move, since it would be free for a moment.
- certificates:
    wiki/rival: {spec: {dnsNames: [shop.io]}}
    shop/web: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: "true"}}}
- certificates: {wiki/rival: null}
# A tenant's own ListenerSet is told of its limit, and of a hostname that the Gateway has.
- admit: ListenerSet blog/own
  objects:
    ListenerSet blog/own:
      spec:
        listeners:
          - {name: a, hostname: blog.io, port: 443, protocol: HTTPS}
          - {name: b, hostname: more.io, port: 443, protocol: HTTPS}
# On the Gateway, detach-routes moves every hostname.
- objects: {ListenerSet blog/own: null}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: "true"}}}
# Hostnames that overlap move one after the other, so that each comes back to what it was tested against.
- certificates: {infra/a: {spec: {dnsNames: ["*.apps.io", a.apps.io]}}}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/layout: null, gateway-cert-operator.io/detach-routes: null}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/layout: listener-set, gateway-cert-operator.io/detach-routes: "true"}}}
