- write: 1
  listeners:
    - http
    - auto-app-app-shop-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 2
- write: 3
  warnings:
    - 'GatewayNotFound: Gateway shop/edge: Certificate shop/web names a Gateway that does not exist. Create it, or correct gateway-cert-operator.io/gateway-name.'
    - 'InvalidAnnotation: Gateway infra/edge: Certificate shop/web has gateway-cert-operator.io/typo, which is ignored on a Certificate. Correct or remove it.'
    - 'InvalidHostname: Gateway infra/edge: Certificate shop/web gets no listener for "10.0.0.1": it is an IP address. Move it to spec.ipAddresses.'
    - 'ListenerLimit: Gateway infra/edge: Certificate shop/web gets no listener for b.shop.io: its namespace may have 1. Use a wildcard, or raise gateway-cert-operator.io/max-listeners-per-namespace.'
    - 'HostnameTaken: Gateway infra/edge: Certificate shop/web gets no listener for app.shop.io: Certificate infra/app has it. Remove the name from one of the two.'
    - 'HostnameNotAllowed: Gateway infra/edge: Certificate shop/web gets no listener for bank.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 4
  warnings:
    - 'GatewayNotFound: Gateway shop/other: Certificate shop/web names a Gateway that does not exist. Create it, or correct gateway-cert-operator.io/gateway-name.'
    - 'InvalidAnnotation: Gateway infra/edge: Certificate shop/web has gateway-cert-operator.io/typo, which is ignored on a Certificate. Correct or remove it.'
    - 'HostnameNotAllowed: Gateway infra/edge: Certificate shop/web gets no listener for bank.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 5
  rejected:
    - 'HostnameNotAllowed: Gateway infra/edge: Certificate shop/web gets no listener for more.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 6
  rejected:
    - 'NamespaceNotAllowed: Gateway infra/edge: Certificate blog/new gets no listener for blog.io: its namespace is not allowed. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 7
  rejected:
    - 'LookupFailed: Certificates could not be listed, so it is not known who may have blog.io. Fix the cause and write again: down'
- write: 8
  warnings:
    - 'NotSelected: Gateway infra/edge: Certificate shop/hidden is left out by the policy''s certificateSelector. Give it labels that match "expose=true".'
