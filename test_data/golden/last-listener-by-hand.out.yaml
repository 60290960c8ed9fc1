- write: 1
  listeners:
    - http
  warnings:
    - 'NotIssued: Certificate infra/app gets no listener for app.io: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
- write: 2
  listeners:
    - auto-mine: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: mine}], mode: Terminate}}
  warnings:
    - 'EditUndone: listener auto-mine is managed, so the edit to it was undone. Change its Certificate or the Gateway''s options, or write it with a name that does not start with auto-.'
    - 'NotIssued: Certificate infra/app has a listener for app.io, but is not Ready, so that stays on Secret infra/mine. Once it is, the companion or any write of the Gateway moves it.'
