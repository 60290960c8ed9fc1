- write: 1
  listeners:
    - http
    - auto-old-old-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: old.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: old-tls}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-old-old-io
    - auto-app-other-class-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: other-class.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-app-other-port-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: other-port.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-app-wildcard-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: "*.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-app-y-wild-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: y.wild.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'HostnameTaken: Certificate infra/app gets no listener for a.io: Gateway shop/own serves it, and mergeGateways gives both one set of hostnames. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate infra/app gets no listener for set.io: Gateway shop/own serves it, and mergeGateways gives both one set of hostnames. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate infra/app gets no listener for x.wild.io: Gateway shop/own serves it, and mergeGateways gives both one set of hostnames. Remove the name from one of the two.'
- write: 3
  listeners:
    - http
    - auto-old-old-io
    - auto-app-y-wild-io
  warnings:
    - 'LookupFailed: EnvoyProxies could not be listed, so claims that may affect a route wait. Fix the cause and write the Gateway again: down'
    - 'ListenerRemoved: listener auto-app-other-class-io for other-class.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-app-other-port-io for other-port.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-app-wildcard-io for *.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'LookupFailed: Certificate infra/app gets no listener for a.io: it may affect a route, and routes could not be listed. A later write of the Gateway tries again.'
- write: 4
  listeners:
    - http
    - auto-old-old-io
    - auto-app-y-wild-io
    - auto-app-a-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'LookupFailed: EnvoyProxies may not be listed, so this goes on as if there were none. Allow it: add gateway.envoyproxy.io/v1alpha1 EnvoyProxy to contextAwareResources, after its RBAC.'
- write: 5
  listeners:
    - http
    - auto-old-old-io
    - auto-app-set-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: set.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-app-a-io for a.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-app-y-wild-io for y.wild.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
