- write: 1
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 2
  warnings:
    - 'ListenerRemoved: listener auto-mine for any hostname was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'EditUndone: listener auto-app-app-io is managed, so the edit to it was undone. Change its Certificate or the Gateway''s options, or write it with a name that does not start with auto-.'
- write: 3
  rejected:
    - 'InvalidRequest: the Gateway cannot be read. Correct its manifest: invalid type: string "none", expected a sequence'
