- write: 1
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  warnings:
    - 'LookupFailed: Certificates could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: down'
- write: 3
  listeners:
    - http
    - auto-app-app-io
  warnings:
    - 'LookupFailed: Certificates could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: down'
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 4
  warnings:
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for shop.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 5
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}, {group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-app-app-io for app.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
- write: 6
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'LookupFailed: Certificates could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: down'
    - 'ListenerRemoved: Secret shop/web-tls was removed from listener auto-https: no accepted claim keeps it there. Restore its Certificate, if that was not meant.'
