- write: 1
  listeners:
    - http
    - auto-web-c-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: c.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'HostnameTaken: Certificate infra/app gets no listener for b.io: ListenerSet blog/own has it. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate shop/web gets no listener for a.io: ListenerSet blog/own has it. Remove the name from one of the two.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for x.blog.io: *.blog.io is someone else''s. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 2
  listeners:
    - http
    - auto-web-c-io
    - auto-app-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-web-a-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-x-blog-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: x.blog.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 3
  warnings:
    - 'HostnameTaken: Certificate infra/app has a listener for b.io, but ListenerSet blog/own has it too. Remove the name there.'
    - 'HostnameTaken: Certificate shop/web has a listener for a.io, but ListenerSet blog/own has it too. Remove the name there.'
- write: 4
  listeners:
    - wild
    - auto-web-c-io
    - auto-app-b-io
    - auto-web-a-io
    - auto-web-x-blog-io
  warnings:
    - 'HostnameTaken: Certificate infra/app has a listener for b.io, but ListenerSet blog/own has it too. Remove the name there.'
    - 'HostnameTaken: Certificate shop/web has a listener for a.io, but ListenerSet blog/own has it too. Remove the name there.'
    - 'NamespaceNotAllowed: Certificate evil/forged gets no listener for evil.io: its namespace is not allowed. Add evil=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 5
  warnings:
    - 'HostnameTaken: Certificate infra/app has a listener for b.io, but ListenerSet blog/own has it too. Remove the name there.'
    - 'HostnameTaken: Certificate shop/web has a listener for a.io, but ListenerSet blog/own has it too. Remove the name there.'
    - 'NamespaceNotAllowed: Certificate evil/forged gets no listener for evil.io: its namespace is not allowed. Add evil=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 6
  listeners:
    - wild
    - auto-web-c-io
    - auto-app-b-io
    - auto-web-a-io
    - auto-web-x-blog-io
    - auto-new-new-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: new.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: new-tls, namespace: shop}], mode: Terminate}}
