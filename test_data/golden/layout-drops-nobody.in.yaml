- settings: {allowedNamespaces: ["*=*"], layout: shared, allowedRoutes: All}
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
  grants: {shop/all: {}, blog/all: {}}
  certificates:
    shop/web: {spec: {dnsNames: [shop.io, a.apps.io]}}
    blog/elder: {metadata: {creationTimestamp: "2020-01-01T00:00:00Z"}, spec: {dnsNames: [blog.io, "*.apps.io"]}}
  objects:
    HTTPRoute shop/web:
      spec: {hostnames: [a.apps.io], parentRefs: [{namespace: infra, name: edge, sectionName: auto-https}]}
# An older Certificate comes to list a neighbour's hostname. Both Secrets stay.
- certificates: {blog/elder: {spec: {dnsNames: [blog.io, "*.apps.io", shop.io]}}}
# A contested hostname stays, and so does one that a route needs there, and the wildcard above that.
- settings: {layout: null}
- objects: {HTTPRoute shop/web: {spec: {parentRefs: [{namespace: infra, name: edge}]}}}
  certificates: {blog/elder: {spec: {dnsNames: [blog.io, "*.apps.io"]}}}
# In the shared listener, a.apps.io would lose its traffic to the wildcard, which cannot move.
- settings: {layout: shared}
  certificates: {blog/elder: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: a typo}}}}
# Under detach-routes a hostname leaves its ListenerSet, but only once the Gateway may read its Secret.
- settings: {layout: null}
  certificates: {blog/elder: null, shop/web: null, wiki/web: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: "true"}}, spec: {dnsNames: [wiki.io]}}}
  objects:
    ListenerSet wiki/auto-web-edge:
      metadata:
        labels: {app.kubernetes.io/managed-by: gateway-cert}
        annotations: {gateway-cert-operator.io/for-gateway: infra/edge, gateway-cert-operator.io/for-certificate: wiki/web}
      spec: {listeners: [{name: a, hostname: wiki.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: web-tls}]}}]}
# The Gateway gets it only after the ListenerSet has lost it.
- grants: {wiki/all: {}}
- objects: {ListenerSet wiki/auto-web-edge: null}
