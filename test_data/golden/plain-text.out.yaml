- write: 1
  listeners:
    - http
    - auto-web-www-shop-test: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: www.shop.test, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
- write: 3
  warnings:
    - 'PlainText: the route is served in plain text on listener http of Gateway infra/edge, in place of the redirect of HTTPRoute infra/to-https. Add port: 443 to its parentRef.'
- write: 4
- write: 5
- write: 6
- write: 7
  rejected:
    - 'PlainText: the route would be served in plain text on listener http of Gateway infra/edge, and the Gateway has https-only. Name only HTTPS listeners, as with port: 443.'
- write: 8
  rejected:
    - 'PlainText: the route would be served in plain text on listener http of Gateway infra/edge, and the Gateway has https-only. Name only HTTPS listeners, as with port: 443.'
- write: 9
  rejected:
    - 'PlainText: listener http serves plain HTTP, and the Gateway has https-only. Remove it: the Gateway''s own listeners take redirects and challenges.'
- write: 10
- write: 11
- write: 12
  rejected:
    - 'PlainText: the route would be served in plain text on listener http of Gateway infra/edge, and the Gateway has https-only. Name only HTTPS listeners, as with port: 443.'
- write: 13
  parentRefs:
    - {name: edge, namespace: infra, port: 443}
