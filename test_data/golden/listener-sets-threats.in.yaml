- settings: {allowedNamespaces: [shop, blog]}
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
  grants: {shop/all: {}, blog/all: {}}
  certificates:
    shop/web: {spec: {dnsNames: [shop.example.com, "*.shop.io", www.shop.io]}}
- certificates:
    blog/web: {spec: {dnsNames: ["*.example.com"]}}
# A served hostname may move to a ListenerSet, though another namespace now has a wildcard above it.
- settings: {layout: listener-set}
# A ListenerSet that says it is another namespace's takes nothing off the Gateway.
- objects:
    ListenerSet blog/forged:
      metadata:
        labels: {app.kubernetes.io/managed-by: gateway-cert}
        annotations:
          gateway-cert-operator.io/for-gateway: infra/edge
          gateway-cert-operator.io/for-certificate: shop/web
      spec:
        listeners:
          - {name: www, port: 443, protocol: HTTPS, hostname: www.shop.io, tls: {certificateRefs: [{name: web-tls}]}}
