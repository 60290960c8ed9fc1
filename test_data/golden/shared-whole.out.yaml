- write: 1
  listeners:
    - http
    - auto-web-bank-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: bank.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'InvalidHostname: Certificate a-stranger/web gets no listener for "no_hostname": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
- write: 2
  listeners:
    - http
    - auto-web-shop-io
  warnings:
    - 'ListenerRemoved: listener auto-web-bank-io for bank.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'HostnameNotAllowed: Certificate shop/web has a listener for shop.io, but it stays as it is: auto-https takes a Secret whole or not at all, and bank.io is refused. Fix or remove that name.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for bank.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'InvalidHostname: Certificate a-stranger/web gets no listener for "no_hostname": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
