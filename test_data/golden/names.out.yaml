- write: 1
  listeners:
    - http
    - auto-app-v2-a-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app.v2-tls}], mode: Terminate}}
    - auto-app-v2-a-b-io-096ad6e9: {allowedRoutes: {namespaces: {from: Same}}, hostname: a-b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app.v2-tls}], mode: Terminate}}
    - auto-app-v2-wildcard-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: "*.b.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app.v2-tls}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-app-v2-a-b-io-096ad6e9
    - auto-app-v2-wildcard-b-io
    - auto-next-a-67e7b2f8: {allowedRoutes: {namespaces: {from: Same}}, hostname: a-long-name.b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app.v2-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-app-v2-a-b-io for a.b.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
