- write: 1
  listeners:
    - http
    - auto-app-a-io: {allowedRoutes: {namespaces: {from: All}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-app-b-io: {allowedRoutes: {namespaces: {from: All}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-web-z-io: {allowedRoutes: {namespaces: {from: All}}, hostname: z.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerLimit: Certificate shop/web gets no listener for c.io: its namespace may have 1. Use a wildcard, or raise gateway-cert-operator.io/max-listeners-per-namespace.'
- write: 2
  warnings:
    - 'ListenerLimit: Certificate shop/web gets no listener for c.io: its namespace may have 0. Use a wildcard, or raise gateway-cert-operator.io/max-listeners-per-namespace.'
