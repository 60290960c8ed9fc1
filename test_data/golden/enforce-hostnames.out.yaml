- write: 1
  listeners:
    - https
    - auto-web-wildcard-shop-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: "*.shop.apps.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate shop/web has a listener for *.shop.apps.io, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 2
  warnings:
    - 'HostnameTaken: a.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
    - 'RouteShadowed: requests for a.shop.apps.io go to listener auto-web-wildcard-shop-apps-io of Gateway infra/edge, which does not take the route. Attach it there too, if that has the same guards.'
- write: 3
- write: 4
  rejected:
    - 'HostnameTaken: d.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 5
  rejected:
    - 'HostnameTaken: a.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 6
  rejected:
    - 'HostnameNotAllowed: free.apps.io is not for namespace blog on Gateway infra/edge: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 7
  rejected:
    - 'HostnameNotAllowed: on Gateway infra/edge, a route or listener with no valid hostname would get those of other namespaces too. List the hostnames of your namespace.'
- write: 8
  rejected:
    - 'HostnameTaken: b.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 9
- write: 10
- write: 11
  warnings:
    - 'HostnameNotAllowed: old.apps.io is not for namespace blog on Gateway infra/edge: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 12
  rejected:
    - 'HostnameNotAllowed: new.apps.io is not for namespace blog on Gateway infra/edge: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 13
  rejected:
    - 'HostnameTaken: c.shop.apps.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 14
  rejected:
    - 'LookupFailed: Certificates could not be listed, so it is not known who may have b.blog.apps.io. Fix the cause and write again: connection reset'
