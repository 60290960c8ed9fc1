- write: 1
  listeners:
    - http
    - raw
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-wildcard-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: "*.shop.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
- write: 3
  warnings:
    - 'GatewayNotFound: there is no Gateway shop/edge. Create it, or correct the parentRef.'
    - 'NoMatchingListener: in Gateway infra/edge, no listener named https exists. Attach it to listener auto-web-shop-io of Gateway infra/edge.'
    - 'NoMatchingListener: in Gateway infra/edge, no listener named http allows this route. Attach it to listener auto-web-shop-io of Gateway infra/edge.'
    - 'NoMatchingListener: in Gateway infra/edge, no listener named auto-web-wildcard-shop-io has its hostnames. Attach it to listener auto-web-shop-io of Gateway infra/edge.'
    - 'NoMatchingListener: in Gateway infra/edge, no listener on port 1 allows this route. Attach it to listener auto-web-shop-io of Gateway infra/edge.'
- write: 4
  warnings:
    - 'NoMatchingListener: there is no ListenerSet shop/none. Create it, or correct the parentRef.'
    - 'NoMatchingListener: in Gateway infra/edge, no listener named https exists. Attach it to listener api of ListenerSet shop/more.'
- write: 5
  warnings:
    - 'HostnameTaken: shop.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
    - 'NoMatchingListener: in Gateway infra/edge, no listener allows this route. Add one for its hostnames that allows namespace blog.'
- write: 6
  warnings:
    - 'MissingReferenceGrant: the route may not use Service shop/web. Create a ReferenceGrant in shop from HTTPRoutes in infra.'
    - 'MissingReferenceGrant: the route may not use Service shop/none. Create a ReferenceGrant in shop from HTTPRoutes in infra.'
    - 'BackendNotFound: Service infra/web has no port 8080. Use one of its spec.ports[].port.'
    - 'BackendNotFound: there is no Service infra/none. Create it, or correct the backendRef.'
- write: 7
  warnings:
    - 'BackendNotFound: there is no Service shop/none. Create it, or correct the backendRef.'
- write: 8
  warnings:
    - 'LookupFailed: Gateways could not be listed, so a check was skipped. Fix the cause: down'
    - 'LookupFailed: Services could not be listed, so a check was skipped. Fix the cause: down'
