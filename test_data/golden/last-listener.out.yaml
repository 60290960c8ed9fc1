- write: 1
  listeners:
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls, namespace: shop}], mode: Terminate}}
    - auto-web-web-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: web.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls}], mode: Terminate}}
- write: 2
  listeners:
    - auto-web-web-io
  warnings:
    - 'ListenerRemoved: listener auto-app-app-io for app.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'LastListener: listener auto-web-web-io for web.io stays with no accepted claim, since a Gateway needs one listener. Add another, or delete the Gateway.'
- write: 3
  listeners:
    - http
  warnings:
    - 'ListenerRemoved: listener auto-web-web-io for web.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
