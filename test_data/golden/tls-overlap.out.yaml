- write: 1
  listeners:
    - db
    - legacy
    - elsewhere
    - auto-app-a-apps-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-app-old-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: old.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'PortConflict: Certificate infra/app gets no listener for *.apps.io: it would overlap TLS listener db, which this data plane does not allow. Move that one to another port, or set gateway-cert-operator.io/port.'
    - 'PortConflict: Certificate infra/app gets no listener for a.b.old.io: it would overlap TLS listener legacy, which this data plane does not allow. Move that one to another port, or set gateway-cert-operator.io/port.'
- write: 2
  listeners:
    - db
    - legacy
    - elsewhere
    - auto-app-a-apps-io
  warnings:
    - 'ListenerRemoved: listener auto-app-old-io for old.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'PortConflict: Certificate infra/app has a listener for a.apps.io, but it stays as it is: it would overlap TLS listener db, which this data plane does not allow. Move that one to another port, or set gateway-cert-operator.io/port.'
- write: 3
  listeners:
    - db
    - legacy
    - elsewhere
    - auto-app-a-apps-io
    - auto-app-wildcard-apps-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: "*.apps.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 4
  warnings:
    - 'PortConflict: Certificate infra/app has a listener for *.apps.io, but it overlaps TLS listener db, which this data plane does not allow. Move that one to another port, or set gateway-cert-operator.io/port.'
- write: 5
  listeners:
    - db
    - legacy
    - elsewhere
    - auto-app-a-apps-io
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-app-wildcard-apps-io for *.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'PortConflict: Certificate shop/web gets no listener for *.iot.io: it would overlap TLS listener mqtt, which this data plane does not allow. Move that one to another port, or set gateway-cert-operator.io/port.'
- write: 6
  warnings:
    - 'PortConflict: Gateway infra/edge: Certificate shop/new gets no listener for a.old.io: it would overlap TLS listener legacy, which this data plane does not allow. Move that one to another port, or set gateway-cert-operator.io/port.'
