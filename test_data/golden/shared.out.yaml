- write: 1
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}, {group: "", kind: Secret, name: web-tls, namespace: shop}, {group: "", kind: Secret, name: a-tls, namespace: shop-2}], mode: Terminate}}
  warnings:
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
- write: 2
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}, {group: "", kind: Secret, name: a-tls, namespace: shop-2}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: Secret shop/web-tls was removed from listener auto-https: no accepted claim keeps it there. Restore its Certificate, if that was not meant.'
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for a.shop.io: auto-https takes a Secret whole or not at all, and bank.io is refused. Fix or remove that name.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for bank.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 3
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}, {group: "", kind: Secret, name: web-tls, namespace: shop}, {group: "", kind: Secret, name: a-tls, namespace: shop-2}], mode: Terminate}}
  warnings:
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
- write: 4
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}, {group: "", kind: Secret, name: a-tls, namespace: shop-2}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: Secret shop/web-tls was removed from listener auto-https: no accepted claim keeps it there. Restore its Certificate, if that was not meant.'
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
    - 'InvalidAnnotation: Certificate shop/web gains and changes no listener while gateway-cert-operator.io/allowed-routes has "?". Use a list of namespaces, or All or Same alone.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for bank.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 5
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}, {group: "", kind: Secret, name: web-tls, namespace: shop}, {group: "", kind: Secret, name: a-tls, namespace: shop-2}], mode: Terminate}}
  warnings:
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
- write: 6
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}, {group: "", kind: Secret, name: a-tls, namespace: shop-2}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: Secret shop/web-tls was removed from listener auto-https: no accepted claim keeps it there. Restore its Certificate, if that was not meant.'
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
    - 'ListenerSetsNotAllowed: Certificate shop/web gets no listener for a.shop.io: the Gateway takes no ListenerSet from its namespace. Admit shop in its spec.allowedListeners.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for bank.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 7
  warnings:
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
    - 'HostnameNotAllowed: Certificate shop/twin gets no listener for bank.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'DuplicateCertificate: Certificate shop/web gets no listener for a.shop.io: its Secret holds the names of Certificate shop/twin. Give one of the two another secretName.'
- write: 8
  warnings:
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
    - 'HostnameTaken: Certificate shop-2/elder gets no listener for more.io: auto-https takes a Secret whole or not at all, and app.io is refused. Fix or remove that name.'
    - 'HostnameTaken: Certificate shop-2/elder gets no listener for app.io: Certificate infra/app has it. Remove the name from one of the two.'
- write: 9
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}, {group: "", kind: Secret, name: web-tls, namespace: shop}, {group: "", kind: Secret, name: a-tls, namespace: shop-2}], mode: Terminate}}
  warnings:
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
    - 'ListenerLimit: Certificate shop-2/elder gets no listener for more.io: its namespace may have 1. Use a wildcard, or raise gateway-cert-operator.io/max-listeners-per-namespace.'
- write: 10
  listeners:
    - any
  warnings:
    - 'ListenerRemoved: listener auto-https for any hostname was removed: manual listener any takes its place. Remove that one to get it back.'
    - 'InvalidHostname: Certificate infra/app gets no listener for "_bad.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
    - 'PortConflict: Certificate infra/app gets no listener for app.io: manual listener any takes every hostname on port 443. Use another layout, or set gateway-cert-operator.io/port.'
