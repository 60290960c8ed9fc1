- write: 1
  listeners:
    - http
    - auto-app-a-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-app-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 2
  warnings:
    - 'LookupFailed: Certificates could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: connection refused'
- write: 3
  warnings:
    - 'LookupFailed: Certificates could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: their CRD is not installed.'
- write: 4
  listeners:
    - mine
    - auto-app-b-io
  warnings:
    - 'LookupFailed: Certificates could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: their CRD is not installed.'
    - 'ListenerRemoved: listener auto-app-a-io for a.io was removed: manual listener mine takes its place. Remove that one to get it back.'
