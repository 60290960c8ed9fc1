- write: 1
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: All}}, hostname: app.io, port: 1443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: All}}, hostname: app.io, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 3
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 9443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 4
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, shop]}]}}}, hostname: app.io, port: 9443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
