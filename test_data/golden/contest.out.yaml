- write: 1
  listeners:
    - http
    - auto-web-x-io: {allowedRoutes: {namespaces: {from: All}}, hostname: x.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'HostnameTaken: Certificate zoo/web gets no listener for x.io: Certificate shop/web has it. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate blog/web gets no listener for x.io: Certificate shop/web has it. Remove the name from one of the two.'
- write: 2
  warnings:
    - 'HostnameTaken: Certificate shop/elder gets no listener for x.io: Certificate shop/web has it. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate infra/home gets no listener for x.io: Certificate shop/web has it. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate zoo/web gets no listener for x.io: Certificate shop/web has it. Remove the name from one of the two.'
- write: 3
  listeners:
    - http
    - auto-home-x-io: {allowedRoutes: {namespaces: {from: All}}, hostname: x.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: home-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-web-x-io for x.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'HostnameTaken: Certificate zoo/web gets no listener for x.io: Certificate infra/home has it. Remove the name from one of the two.'
