- write: 1
  listeners:
    - http
    - https
    - raw
    - auto-web-www-shop-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: www.shop.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate shop/web has a listener for www.shop.apps.io, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 2
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 3
  rejected:
    - 'HostnameTaken: old.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 4
  rejected:
    - 'HostnameNotAllowed: pay.shop.apps.io is not for namespace blog on Gateway infra/edge: an entry keeps it for namespace shop. Use another hostname, or ask the Gateway''s owner for an entry with this one.'
- write: 5
  rejected:
    - 'HostnameTaken: *.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 6
  rejected:
    - 'HostnameNotAllowed: on Gateway infra/edge, a route or listener with no valid hostname would get those of other namespaces too. List the hostnames of your namespace.'
- write: 7
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 8
- write: 9
- write: 10
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 11
  rejected:
    - 'PortConflict: listener a has the port of listener https of Gateway infra/edge, with a protocol that cannot share it. Use another port.'
- write: 12
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 13
  rejected:
    - 'HostnameTaken: *.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 14
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 15
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 16
  warnings:
    - 'HostnameNotAllowed: Gateway infra/edge: Certificate blog/free gets no listener for free.io: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 17
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 18
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 19
  rejected:
    - 'LookupFailed: GRPCRoutes could not be listed, so it is not known who may have b.apps.io. Fix the cause and write again: down'
- write: 20
  warnings:
    - 'LookupFailed: GRPCRoutes may not be listed, so this goes on as if there were none. Allow it: add gateway.networking.k8s.io/v1 GRPCRoute to contextAwareResources, after its RBAC.'
- write: 21
  warnings:
    - 'HostnameTaken: Gateway infra/edge: Certificate blog/next gets no listener for www.shop.apps.io: Certificate shop/web has it. Remove the name from one of the two.'
- write: 22
- write: 23
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 24
- write: 25
  listeners:
    - http
    - https
    - raw
    - auto-web-www-shop-apps-io: {allowedRoutes: {namespaces: {from: All}}, hostname: www.shop.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'HostnameNotAllowed: Certificate blog/free gets no listener for free.io: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 26
  rejected:
    - 'HostnameTaken: www.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 27
  listeners:
    - http
    - https
    - raw
    - auto-web-www-shop-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, shop]}]}}}, hostname: www.shop.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'HostnameNotAllowed: Certificate blog/free gets no listener for free.io: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 28
