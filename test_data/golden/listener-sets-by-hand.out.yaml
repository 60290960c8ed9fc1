- write: 1
  listeners:
    - http
    - auto-app-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-web-c-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: c.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'HostnameTaken: Certificate shop/web gets no listener for a.io: ListenerSet blog/own has it. Remove the name from one of the two.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for x.blog.io: *.blog.io is someone else''s. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 2
  listeners:
    - http
    - auto-app-b-io
    - auto-web-a-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-c-io
    - auto-web-x-blog-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: x.blog.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 3
- write: 4
  listeners:
    - wild
    - auto-app-b-io
    - auto-web-a-io
    - auto-web-c-io
    - auto-web-x-blog-io
  warnings:
    - 'NamespaceNotAllowed: Certificate evil/forged gets no listener for evil.io: its namespace is not allowed. Add evil=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 5
  warnings:
    - 'HostnameNotAllowed: Certificate blog/forged has a listener for pay.bank.io, but it stays there, since *.bank.io is someone else''s. Add blog=<hostname> to the Gateway''s allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate evil/forged gets no listener for evil.io: its namespace is not allowed. Add evil=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 6
  listeners:
    - wild
    - auto-app-b-io
    - auto-new-new-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: new.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: new-tls, namespace: shop}], mode: Terminate}}
    - auto-web-a-io
    - auto-web-c-io
    - auto-web-x-blog-io
