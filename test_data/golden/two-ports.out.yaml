- write: 1
- write: 2
  listeners:
    - auto-b: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-a for app.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
