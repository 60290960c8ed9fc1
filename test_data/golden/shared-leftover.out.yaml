- write: 1
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: both, namespace: blog}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-https
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'DuplicateCertificate: Certificate blog/web has a listener for www.blog.io, but its Secret holds the names of Certificate blog/typo. Give one of the two another secretName.'
    - 'InvalidAnnotation: Certificate blog/typo gains and changes no listener while gateway-cert-operator.io/allowed-routes has "a typo". Use a list of namespaces, or All or Same alone.'
- write: 3
  warnings:
    - 'DuplicateCertificate: Certificate blog/web has a listener for www.blog.io, but its Secret holds the names of Certificate blog/typo. Give one of the two another secretName.'
    - 'InvalidAnnotation: Certificate blog/typo gains and changes no listener while gateway-cert-operator.io/allowed-routes has "a typo". Use a list of namespaces, or All or Same alone.'
    - 'HostnameTaken: Certificate blog/typo gets no listener for shop.io: Certificate shop/web has it. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate blog/web gets no listener for shop.io: Certificate shop/web has it. Remove the name from one of the two.'
- write: 4
  listeners:
    - http
    - auto-web-shop-io
  warnings:
    - 'ListenerRemoved: listener auto-https for any hostname was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'InvalidAnnotation: Certificate blog/typo gains and changes no listener while gateway-cert-operator.io/allowed-routes has "a typo". Use a list of namespaces, or All or Same alone.'
    - 'HostnameNotAllowed: Certificate blog/typo gets no listener for blog.io: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'HostnameNotAllowed: Certificate blog/typo gets no listener for shop.io: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'DuplicateCertificate: Certificate blog/web gets no listener for www.blog.io: its Secret holds the names of Certificate blog/typo. Give one of the two another secretName.'
    - 'HostnameNotAllowed: Certificate blog/web gets no listener for shop.io: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
