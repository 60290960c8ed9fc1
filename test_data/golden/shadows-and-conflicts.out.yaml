- write: 1
  listeners:
    - legacy
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate infra/app has a listener for app.io, but it takes that traffic from TLS listener legacy. Give the hostname an HTTPRoute, or remove it from dnsNames.'
- write: 2
  listeners:
    - legacy
    - auto-app-app-io
    - auto-app-more-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: more.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate infra/app has a listener for more.io, but it takes that traffic from TLS listener legacy. Give the hostname an HTTPRoute, or remove it from dnsNames.'
    - 'PortConflict: listener tcp of ListenerSet blog/raw takes port 443 without TLS, and cannot work beside the HTTPS listeners. Move it, or set gateway-cert-operator.io/port.'
- write: 3
  listeners:
    - legacy
  warnings:
    - 'ListenerRemoved: listener auto-app-app-io for app.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-app-more-io for more.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
