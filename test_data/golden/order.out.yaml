- write: 1
  listeners:
    - http
    - auto-m-m-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: m.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: m-tls}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-m-m-io
    - auto-a-a-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-tls}], mode: Terminate}}
    - auto-z-z-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: z.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: z-tls}], mode: Terminate}}
- write: 3
  listeners:
    - http
    - auto-m-m-io
    - auto-a-a-io
    - auto-z-z-io
    - auto-b-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: b-tls}], mode: Terminate}}
- write: 4
  listeners:
    - http
    - auto-m-m-io
    - own
    - auto-a-a-io
    - auto-z-z-io
    - auto-b-b-io
- write: 5
  listeners:
    - http
    - own
    - auto-a-a-io
    - auto-z-z-io
    - auto-b-b-io
  warnings:
    - 'ListenerRemoved: listener auto-m-m-io for m.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
