- write: 1
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-tls}, {group: "", kind: Secret, name: b-tls}], mode: Terminate}}
  warnings:
    - 'ListenerLimit: Certificate infra/c gets no listener for c.io: auto-https is full, since this data plane serves 2 Secrets from a listener. Use the layout per-hostname.'
- write: 2
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-tls}, {group: "", kind: Secret, name: b-tls}, {group: "", kind: Secret, name: c-tls}], mode: Terminate}}
- write: 3
  warnings:
    - 'ListenerLimit: Certificate infra/a has a listener for a.io, but auto-https has too many Secrets: this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
    - 'ListenerLimit: Certificate infra/b has a listener for b.io, but auto-https has too many Secrets: this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
    - 'ListenerLimit: Certificate infra/c has a listener for c.io, but auto-https has too many Secrets: this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
- write: 4
  listeners:
    - http
    - auto-a-a-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-tls}], mode: Terminate}}
    - auto-b-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: b-tls}], mode: Terminate}}
    - auto-c-c-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: c.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: c-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-https for any hostname was removed: the layout puts that in listener auto-a-a-io. Attach its routes there.'
- write: 5
  listeners:
    - http
    - auto-b-b-io
    - auto-c-c-io
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-a-a-io for a.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
    - 'ListenerLimit: Certificate infra/b has a listener for b.io, but it stays as it is: auto-https is full, since this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
    - 'ListenerLimit: Certificate infra/c has a listener for c.io, but it stays as it is: auto-https is full, since this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
- write: 6
  warnings:
    - 'ListenerLimit: Certificate infra/b has a listener for b.io, but it stays as it is: auto-https is full, since this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
    - 'ListenerLimit: Certificate infra/c has a listener for c.io, but it stays as it is: auto-https is full, since this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
- write: 7
  warnings:
    - 'ListenerLimit: Certificate infra/b has a listener for b.io, but it stays as it is: auto-https is full, since this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
    - 'ListenerLimit: Certificate infra/c has a listener for c.io, but it stays as it is: auto-https is full, since this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
