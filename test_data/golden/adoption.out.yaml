- write: 1
- write: 2
  warnings:
    - 'NamespaceNotAllowed: Certificate shop/web has a listener for shop.io, but it is only kept as found. List shop and every other tenant in gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for new.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 3
  listeners:
    - http
    - auto-old-name: {allowedRoutes: {namespaces: {from: All}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for new.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 4
  listeners:
    - http
  warnings:
    - 'ListenerRemoved: listener auto-old-name for shop.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for shop.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for new.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
