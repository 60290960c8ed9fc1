- settings: {allowedNamespaces: ["*=*.{namespace}.apps.io"], allowedIssuers: [ClusterIssuer/acme], checks: deny}
  objects: {Service shop/web: {}}
# It is not told that it has no listener, since it is about to get one.
- admit: HTTPRoute shop/web
  objects:
    HTTPRoute shop/web: {metadata: {annotations: {cert-manager.io/cluster-issuer: acme}}, spec: {hostnames: [a.shop.apps.io]}}
- admit: HTTPRoute shop/web
  objects: {HTTPRoute shop/web: {spec: {hostnames: [a.shop.apps.io, bank.io]}}}
- admit: HTTPRoute shop/web
  objects:
    HTTPRoute shop/web:
      metadata: {annotations: {cert-manager.io/duration: 90d, cert-manager.io/alt-names: bank.io}}
      spec: {hostnames: [a.shop.apps.io]}
- admit: GRPCRoute shop/api
  objects: {GRPCRoute shop/api: {metadata: {annotations: {cert-manager.io/issuer: own}}, spec: {hostnames: [b.shop.apps.io]}}}
- settings: {layout: listener-set}
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
- admit: HTTPRoute shop/more
  objects:
    HTTPRoute shop/more: {metadata: {annotations: {cert-manager.io/cluster-issuer: acme}}, spec: {hostnames: [c.shop.apps.io]}}
