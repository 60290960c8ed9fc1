- settings: {protectRoutes: false}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: shop}}}
  grants: {shop/all: {}}
  certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
    shop/web: {spec: {dnsNames: [shop.io]}}
# Other consent can wait for the lists, since the next write will know of it.
- failing: {Certificate: down}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: blog}}}
# This cannot: the next write would adopt the tenant's listener.
- gateway: {metadata: {annotations: null}}
- failing: {Certificate: null}
# The same, in the shared listener.
- settings: {layout: shared}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: shop}}}
- failing: {Certificate: down}
  gateway: {metadata: {annotations: null}}
