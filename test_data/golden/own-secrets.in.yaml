# A route's own Secret takes its hostname from a listener that works only once the data plane has accepted it.
- settings: {allowedNamespaces: "shop=*.shop.io", allowedIssuers: Secret/bought}
  gateway:
    spec:
      listeners:
        - {name: https, hostname: "*.shop.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: wildcard}]}, allowedRoutes: {namespaces: {from: All}}}
  grants: {shop/all: {}}
  objects:
    HTTPRoute shop/web: {metadata: {labels: {gateway-cert-operator.io/secret: other}}, spec: {hostnames: [www.shop.io]}}
- objects:
    HTTPRoute shop/web: {metadata: {labels: {gateway-cert-operator.io/secret: bought}}}
- bypass: true
  gateway:
    status: {listeners: [{name: auto--check-d4a2c70d, conditions: [{type: ResolvedRefs, status: "False", reason: InvalidCertificateRef, message: no such Secret}]}]}
- {}
- bypass: true
  gateway:
    status: {listeners: [{name: auto--check-d4a2c70d, conditions: [{type: ResolvedRefs, status: "True"}]}]}
- {}
