- write: 1
  listeners:
    - http
    - https
    - auto-web-www-shop-test: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: www.shop.test, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate shop/web has a listener for www.shop.test, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 2
- write: 3
  parentRefs:
    - {name: edge, namespace: infra, sectionName: auto-web-www-shop-test}
- write: 4
  parentRefs:
    - {name: edge, namespace: infra, sectionName: https}
    - {name: edge, namespace: infra, sectionName: auto-web-www-shop-test}
- write: 5
  warnings:
    - 'NotIssued: Certificate shop/api gets no listener for api.shop.test: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
- write: 6
  warnings:
    - 'RoutesWouldDetach: Certificate shop/api gets no listener for api.shop.test: HTTPRoute shop/pinned must name the new listener first. The companion has that added; if not, see the Events of the route or its Service.'
- write: 7
  parentRefs:
    - {name: edge, namespace: infra, sectionName: https}
    - {name: edge, namespace: infra, sectionName: auto-api-api-shop-test}
    - {name: edge, namespace: infra, sectionName: auto-web-www-shop-test}
- write: 8
  listeners:
    - http
    - https
    - auto-web-www-shop-test
    - auto-api-api-shop-test: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: api.shop.test, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: api-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate shop/api has a listener for api.shop.test, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 9
  parentRefs:
    - {name: edge, namespace: infra, sectionName: auto-api-api-shop-test}
    - {name: edge, namespace: infra, sectionName: auto-web-www-shop-test}
- write: 10
  parentRefs:
    - {name: edge, namespace: infra, sectionName: auto-api-api-shop-test}
    - {name: edge, namespace: infra, sectionName: auto-web-www-shop-test}
  warnings:
    - 'LookupFailed: Certificates could not be listed, so a check was skipped. Fix the cause: the server is busy'
    - 'LookupFailed: Certificates could not be listed, so it is not known who may have www.shop.test. Fix the cause and write again: the server is busy'
    - 'LookupFailed: Certificates could not be listed, so it is not known who may have api.shop.test. Fix the cause and write again: the server is busy'
- write: 11
  listeners:
    - http
    - https
  warnings:
    - 'ListenerRemoved: listener auto-api-api-shop-test for api.shop.test was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-web-www-shop-test for www.shop.test was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 12
  parentRefs:
    - {name: edge, namespace: infra, sectionName: https}
- write: 13
  warnings:
    - 'ShadowsListener: Certificate shop/docs has a listener for docs.shop.test, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 14
  parentRefs:
    - {name: edge, namespace: infra}
    - {group: gateway.networking.k8s.io, kind: ListenerSet, name: auto-docs-edge}
- write: 15
  parentRefs:
    - {group: gateway.networking.k8s.io, kind: ListenerSet, name: auto-docs-edge}
- write: 16
  warnings:
    - 'Pending: Certificate shop/docs gets its listener for docs.shop.test once the companion has taken that out of ListenerSet shop/auto-docs-edge.'
- write: 17
- write: 18
  rejected:
    - 'HostnameTaken: docs.shop.test is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 19
  warnings:
    - 'RedirectLoop: the route redirects to HTTPS, and attaches to HTTPS listener https of Gateway infra/edge. Give its parentRef the sectionName of an HTTP listener.'
    - 'RouteShadowed: requests for docs.shop.test go to listener auto-docs-docs-shop-test of ListenerSet shop/auto-docs-edge, which does not take the route. Attach it there too, if that has the same guards.'
- write: 20
  warnings:
    - 'NoMatchingListener: in Gateway infra/edge, no listener on port 8443 exists. Attach it to listener auto-docs-docs-shop-test of ListenerSet shop/auto-docs-edge.'
- write: 21
  warnings:
    - 'RouteShadowed: requests for docs.shop.test go to listener auto-docs-docs-shop-test of ListenerSet shop/auto-docs-edge, which does not take the route. Attach it there too, if that has the same guards.'
- write: 22
