- write: 1
  listeners:
    - http
    - auto-app-a-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-app-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-app-c-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: c.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 2
  listeners:
    - mine
    - pass
    - alt
    - quic
    - auto-app-c-io
  warnings:
    - 'ListenerRemoved: listener auto-app-a-io for a.io was removed: manual listener mine takes its place. Remove that one to get it back.'
    - 'ListenerRemoved: listener auto-app-b-io for b.io was removed: manual listener pass takes its place. Remove that one to get it back.'
    - 'HostnameTaken: Certificate infra/app gets no listener for a.io: manual listener mine has it. Remove this name from dnsNames, or that listener once no route or policy names it.'
    - 'HostnameTaken: Certificate infra/app gets no listener for b.io: manual listener pass has it. Remove this name from dnsNames, or that listener once no route or policy names it.'
- write: 3
  listeners:
    - raw
  warnings:
    - 'ListenerRemoved: listener auto-app-c-io for c.io was removed: manual listener raw takes its place. Remove that one to get it back.'
    - 'PortConflict: Certificate infra/app gets no listener for c.io: manual listener raw takes port 443 without TLS. Move it, or set gateway-cert-operator.io/port.'
