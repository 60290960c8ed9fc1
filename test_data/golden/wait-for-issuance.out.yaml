- write: 1
  listeners:
    - http
  warnings:
    - 'NotIssued: Certificate infra/app gets no listener for app.io: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
- write: 2
  listeners:
    - http
    - auto-web-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls}], mode: Terminate}}
  warnings:
    - 'HostnameTaken: Certificate infra/app gets no listener for app.io: Certificate infra/web has it. Remove the name from one of the two.'
- write: 3
  warnings:
    - 'NotIssued: Certificate infra/web has a listener for app.io, but is not Ready, so that stays on Secret infra/web-tls. Once it is, the companion or any write of the Gateway moves it.'
- write: 4
  listeners:
    - http
    - auto-web-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: v2}], mode: Terminate}}
