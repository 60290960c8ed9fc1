# None of these grants covers the Secret. The listeners are made, and the Secret is named once.
- settings: {allowedNamespaces: [shop], allowedRoutes: All}
  certificates:
    shop/web: {spec: {dnsNames: [a.io, b.io]}}
  grants:
    blog/elsewhere: {}
    shop/other-secret: {spec: {to: [{group: "", kind: Secret, name: other}]}}
    shop/services: {spec: {to: [{group: "", kind: Service}]}}
    shop/routes: {spec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: infra}]}}
    shop/other-gateways: {spec: {from: [{group: gateway.networking.k8s.io, kind: Gateway, namespace: blog}]}}
- grants:
    shop/right: {spec: {to: [{group: "", kind: Secret, name: web-tls}]}}
# A failed list changes no listener, and a kind that is not installed is an empty list.
- failing: {ReferenceGrant: connection refused}
- failing: {ReferenceGrant: Cannot find resource gateway.networking.k8s.io/v1beta1/ReferenceGrant}
