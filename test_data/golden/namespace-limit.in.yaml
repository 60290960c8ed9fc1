# The limit is for tenants, and takes hostnames in the order of dnsNames.
- settings: {allowedNamespaces: [shop], allowedRoutes: All, maxListenersPerNamespace: 1}
  grants: {shop/all: {}}
  certificates:
    infra/app: {spec: {dnsNames: [a.io, b.io]}}
    shop/web: {spec: {dnsNames: [z.io, c.io]}}
# Lowering it evicts nobody.
- settings: {maxListenersPerNamespace: 0}
