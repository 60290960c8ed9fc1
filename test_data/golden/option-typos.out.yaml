- write: 1
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 2
  rejected:
    - 'InvalidAnnotation: gateway-cert-operator.io/allowed-namespaces has "shop=bad_host". Use NAMESPACE or NAMESPACE=HOSTNAME, such as shop or *=*.{namespace}.example.com.'
- write: 3
  warnings:
    - 'InvalidAnnotation: gateway-cert-operator.io/prot is not an option of a Gateway and is ignored. Correct or remove it.'
- write: 4
  warnings:
    - 'InvalidAnnotation: Certificate infra/app gains and changes no listener while gateway-cert-operator.io/allowed-routes has "shop;blog". Use a list of namespaces, or All or Same alone.'
- write: 5
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: v2}], mode: Terminate}}
    - auto-app-new-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: new.io, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: v2}], mode: Terminate}}
  warnings:
    - 'InvalidAnnotation: Certificate infra/app has gateway-cert-operator.io/port, which is ignored on a Certificate. Correct or remove it.'
- write: 6
  rejected:
    - 'InvalidSettings: "classes.main.prot" is not a setting. Use one of port, allowedNamespaces, allowedNamespaceSelector, allowedIssuers, enforceHostnames, allowedRoutes, tlsOptions, waitForIssuance, maxListenersPerNamespace, maxNameLength, layout, profile, protectRoutes, httpsOnly.'
