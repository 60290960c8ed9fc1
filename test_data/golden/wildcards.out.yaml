- write: 1
  listeners:
    - wild
    - auto-web-wildcard-blog-io: {allowedRoutes: {namespaces: {from: All}}, hostname: "*.blog.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
    - auto-web-www-blog-io: {allowedRoutes: {namespaces: {from: All}}, hostname: www.blog.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
  warnings:
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for a.b.blog.io: *.blog.io is someone else''s. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for a.infra.io: *.infra.io is someone else''s. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 2
  listeners:
    - wild
    - auto-web-wildcard-blog-io
    - auto-web-www-blog-io
    - auto-web-a-infra-io: {allowedRoutes: {namespaces: {from: All}}, hostname: a.infra.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate shop/web has a listener for a.infra.io, but it takes that traffic from manual listener wild. Attach the hostname''s routes to the new one.'
- write: 3
