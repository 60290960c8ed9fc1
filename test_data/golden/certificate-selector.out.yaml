- write: 1
  listeners:
    - http
    - auto-seen-seen-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: seen.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: seen-tls}], mode: Terminate}}
- write: 2
  rejected:
    - 'InvalidSettings: certificateSelector has "expose: public". Use a label selector such as expose=true,tier in (web,api).'
