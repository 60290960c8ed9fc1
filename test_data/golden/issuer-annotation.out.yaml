- write: 1
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: All}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-same-same-io: {allowedRoutes: {namespaces: {from: All}}, hostname: same.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: same}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: All}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'DuplicateCertificate: Certificate infra/app has a listener for app.io, but cert-manager would issue into its Secret twice. Add auto-app-app-io to cert-manager.io/ignore-tls-listeners.'
- write: 2
  warnings:
    - 'DuplicateCertificate: Certificate infra/app has a listener for app.io, but cert-manager would issue into its Secret twice. Add auto-app-app-io to cert-manager.io/ignore-tls-listeners.'
- write: 3
- write: 4
  warnings:
    - 'DuplicateCertificate: Certificate infra/app has a listener for app.io, but cert-manager would issue into its Secret twice. Add auto-app-app-io to cert-manager.io/ignore-tls-listeners.'
