- write: 1
  listeners:
    - http
  warnings:
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for www.shop.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for *.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 2
  listeners:
    - http
    - auto-web-www-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: www.shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for *.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 3
  listeners:
    - http
  warnings:
    - 'ListenerRemoved: listener auto-web-www-shop-io for www.shop.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for www.shop.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for *.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 4
  warnings:
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for www.shop.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for *.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
