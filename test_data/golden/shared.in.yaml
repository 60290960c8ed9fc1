# One listener for all, with its Secrets in order of namespace and name. A Certificate's own allowed-routes does not count.
- settings: {layout: shared, allowedNamespaces: [shop=*.shop.io, shop-2=*]}
  grants: {shop/all: {}, shop-2/all: {}}
  certificates:
    shop-2/a: {spec: {dnsNames: [two.io]}}
    shop/web: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: All}}, spec: {dnsNames: [a.shop.io, b.shop.io]}}
    infra/app: {spec: {dnsNames: [app.io, _bad.io]}}
# A Secret with one name that is refused goes whole, though it was served.
- certificates: {shop/web: {spec: {dnsNames: [a.shop.io, bank.io]}}}
- certificates: {shop/web: {spec: {dnsNames: [a.shop.io]}}}
# Neither a typo nor another layout keeps it there with that name.
- certificates: {shop/web: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: "?"}}, spec: {dnsNames: [a.shop.io, bank.io]}}}
- certificates: {shop/web: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: null}}, spec: {dnsNames: [a.shop.io]}}}
- certificates: {shop/web: {metadata: {annotations: {gateway-cert-operator.io/layout: listener-set}}, spec: {dnsNames: [a.shop.io, bank.io]}}}
# Nor does a second Certificate for the same Secret.
- certificates:
    shop/web: {metadata: {annotations: {gateway-cert-operator.io/layout: null}}, spec: {dnsNames: [a.shop.io]}}
    shop/twin: {spec: {secretName: web-tls, dnsNames: [bank.io]}}
# A Secret that is referenced goes before an older Certificate.
- certificates:
    shop/web: null
    shop/twin: null
    shop-2/elder: {metadata: {creationTimestamp: "2020-01-01T00:00:00Z"}, spec: {dnsNames: [more.io, app.io]}}
# A Secret counts as one listener towards its namespace's limit.
- settings: {maxListenersPerNamespace: 1}
  certificates:
    shop-2/elder: {spec: {dnsNames: [more.io]}}
    shop/web: {spec: {dnsNames: [a.shop.io, b.shop.io]}}
- certificates: {shop-2/elder: null, shop-2/a: null, shop/web: null}
  gateway: {spec: {listeners: [{name: any, port: 443, protocol: HTTPS}]}}
