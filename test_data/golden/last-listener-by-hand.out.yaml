- write: 1
  listeners:
    - http
  warnings:
    - 'NotIssued: Certificate infra/app gets no listener for app.io: it is not Ready. Write the Gateway again once it is.'
- write: 2
  listeners:
    - auto-mine: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: mine}], mode: Terminate}}
  warnings:
    - 'NotIssued: Certificate infra/app has a listener for app.io, but is not Ready, so that stays on Secret infra/mine. Write the Gateway again once it is.'
