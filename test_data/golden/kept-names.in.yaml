# saas has an open entry. It keeps the name that it serves, and gets no new one that is kept for a namespace that exists.
- settings: {allowedNamespaces: [saas]}
  grants: {saas/all: {}, shop/all: {}}
  objects: {Namespace saas: {}, Namespace shop: {metadata: {labels: {tenant: "true"}}}, Service saas/web: {}}
  certificates: {saas/web: {spec: {dnsNames: [old.shop.apps.io]}}}
- settings: {allowedNamespaces: [saas, "*=*.{namespace}.apps.io"]}
  certificates: {saas/web: {spec: {dnsNames: [old.shop.apps.io, new.shop.apps.io, a.absent.apps.io, b.www.apps.io]}}}
  objects: {Namespace www: {}}
# While Namespaces cannot be listed, only such names wait.
- failing: {Namespace: down}
  certificates: {saas/more: {spec: {dnsNames: [b.absent.apps.io, saas.io]}}}
# A Namespace that is no tenant keeps nothing.
- failing: {Namespace: null}
  settings: {allowedNamespaceSelector: tenant}
  objects: {Namespace saas: {metadata: {labels: {tenant: "true"}}}}
# A wildcard route with consent stays above shop's name, unless the data plane matches routes across listeners.
- settings: {allowedNamespaces: ["saas=*.apps.io", saas, "*=*.{namespace}.apps.io"]}
  certificates: {shop/web: {spec: {dnsNames: [www.shop.apps.io]}}, saas/web: null, saas/more: null}
  gateway: {spec: {listeners: [{name: https, hostname: "*.apps.io", port: 443, protocol: HTTPS, allowedRoutes: {namespaces: {from: All}}}]}}
- {admit: HTTPRoute saas/a, objects: {HTTPRoute saas/a: {spec: {hostnames: ["*.apps.io"]}}}}
- {admit: HTTPRoute saas/b, settings: {profile: traefik}, objects: {HTTPRoute saas/b: {spec: {hostnames: ["*.apps.io"]}}}}
