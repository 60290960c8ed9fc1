- write: 1
  listeners:
    - http
    - auto-yes-list-a-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: yes-list-tls}], mode: Terminate}}
    - auto-yes-namespace-b-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: yes-namespace-tls, namespace: shop}], mode: Terminate}}
