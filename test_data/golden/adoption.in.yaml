# What gateway-cert-operator left.
- bypass: true
  gateway:
    spec:
      listeners:
        - {name: http, port: 80, protocol: HTTP}
        - name: auto-old-name
          hostname: shop.io
          port: 443
          protocol: HTTPS
          tls: {mode: Terminate, certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}]}
          allowedRoutes: {namespaces: {from: Same}}
# It stays, but a tenant with no consent can neither add a listener nor open this one.
- grants: {shop/all: {}}
  certificates:
    shop/web:
      metadata: {annotations: {gateway-cert-operator.io/allowed-routes: All}}
      spec: {dnsNames: [shop.io, new.io]}
# With consent it follows its Certificate, under its old name.
- settings: {allowedNamespaces: [shop=shop.io]}
- settings: {allowedNamespaces: []}
