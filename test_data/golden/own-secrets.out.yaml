- write: 1
  listeners:
    - https
  warnings:
    - 'IssuerNotAllowed: HTTPRoute shop/web gets no listener for www.shop.io: it may not bring its own Secret. Name an issuer, or have Secret/other added to the Gateway''s gateway-cert-operator.io/allowed-issuers.'
- write: 2
  listeners:
    - https
    - auto--check-d4a2c70d: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [no.routes]}]}}}, hostname: auto--check-d4a2c70d.invalid, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: bought, namespace: shop}], mode: Terminate}}
  warnings:
    - 'Pending: HTTPRoute shop/web gets no listener for www.shop.io: the data plane has yet to accept Secret bought. If that lasts, check that the companion runs and the Gateway has a free slot.'
- write: 3
- write: 4
  warnings:
    - 'SecretNotUsable: HTTPRoute shop/web gets no listener for www.shop.io: create Secret bought with the type kubernetes.io/tls, or correct it. The data plane reports ResolvedRefs=False (InvalidCertificateRef): "no such Secret"'
- write: 5
- write: 6
  listeners:
    - https
    - auto-web-www-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: www.shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: bought, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: HTTPRoute shop/web has a listener for www.shop.io, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
