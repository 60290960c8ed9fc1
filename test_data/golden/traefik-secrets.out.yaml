- write: 1
  listeners:
    - http
    - auto-wild-wildcard-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: "*.example.com", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: wild-tls}], mode: Terminate}}
  warnings:
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for shop.example.com: the data plane serves every name in a Secret, and pay.example.com is refused. Remove that name from dnsNames.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for pay.example.com: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 2
  listeners:
    - http
    - auto-wild-wildcard-example-com
    - auto-web-shop-example-com: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 3
  warnings:
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for pay.example.com: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 4
  warnings:
    - 'HostnameNotAllowed: Certificate shop/web has a listener for shop.example.com, but it stays as it is: the data plane serves every name in a Secret, and pay.example.com is refused. Remove that name from dnsNames.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for pay.example.com: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
