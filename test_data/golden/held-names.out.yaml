- write: 1
  listeners:
    - http
    - auto-web-a-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a-b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-web-a-b-io
    - auto-web-a-b-io-9ca30b3b: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-typed for typed.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 3
- write: 4
  listeners:
    - http
  warnings:
    - 'ListenerRemoved: listener auto-any for any hostname was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for shop.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
