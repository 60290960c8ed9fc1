- write: 1
  listeners:
    - any
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: All}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate shop/web has a listener for shop.io, but it takes that traffic from manual listener any. Attach the hostname''s routes to the new one.'
