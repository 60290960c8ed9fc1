- write: 1
  listeners:
    - http
    - auto-app-app-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-app-www-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: www.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 2
- write: 3
- write: 4
  listeners:
    - http
    - auto-app-app-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: v2}], mode: Terminate}}
    - auto-app-new-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: new.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: v2}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-app-www-example-com for www.example.com was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 5
  listeners:
    - http
  warnings:
    - 'ListenerRemoved: listener auto-app-app-example-com for app.example.com was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-app-new-example-com for new.example.com was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
