# Each labelled namespace gets the names below its own, and no neighbour's.
- settings: {allowedNamespaces: ["*=*.{namespace}.apps.io"], allowedNamespaceSelector: tenant=true}
  objects:
    Namespace shop: {metadata: {labels: {tenant: "true"}}}
    Namespace blog: {metadata: {labels: {tenant: "true"}}}
    Namespace wiki: {}
  grants: {shop/all: {}, blog/all: {}, wiki/all: {}}
  certificates:
    shop/web: {spec: {dnsNames: [a.shop.apps.io, "*.shop.apps.io", shop.apps.io]}}
    blog/web: {spec: {dnsNames: [a.blog.apps.io, b.shop.apps.io, a.myblog.apps.io]}}
    wiki/web: {spec: {dnsNames: [a.wiki.apps.io]}}
# While the labels are unknown, nobody is let in and nobody is dropped.
- objects: {Namespace wiki: {metadata: {labels: {tenant: "true"}}}, Namespace blog: {metadata: {labels: null}}}
  failing: {Namespace: connection reset}
- failing: {Namespace: null}
# The same goes for a Namespace that the cache lacks.
- objects: {Namespace shop: null}
  certificates: {shop/more: {spec: {dnsNames: [c.shop.apps.io]}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: "*=*.{team}.apps.io"}}}
