- write: 1
  listeners:
    - http
    - https
    - auto-web-shop-example-com: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate shop/web has a listener for shop.example.com, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 2
  warnings:
    - 'RedirectLoop: the route redirects to HTTPS, and attaches to HTTPS listener https of Gateway infra/edge. Give its parentRef sectionName: http.'
- write: 3
  warnings:
    - 'NoMatchingListener: in Gateway infra/edge, no listener named web exists. Attach it to listener http of Gateway infra/edge.'
- write: 4
- write: 5
  warnings:
    - 'RedirectLoop: the route redirects to HTTPS, and attaches to HTTPS listener https of Gateway infra/edge. Give its parentRef sectionName: http.'
- write: 6
  warnings:
    - 'HostnameTaken: shop.example.com is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
    - 'HostnameTaken: api.example.com is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
    - 'RouteShadowed: requests for shop.example.com go to listener auto-web-shop-example-com of Gateway infra/edge, which does not take the route. Attach it there too, if that has the same guards.'
    - 'RouteShadowed: requests for api.example.com go to listener api of ListenerSet shop/more, which does not take the route. Attach it there too, if that has the same guards.'
- write: 7
  warnings:
    - 'ChallengeUnreachable: no HTTP listener of Gateway infra/edge admits the ACME challenge from shop. Admit shop in the allowedRoutes of one, or use DNS-01.'
- write: 8
- write: 9
  listeners:
    - http
    - auto-web-shop-example-com
  warnings:
    - 'RoutesWouldDetach: this write leaves HTTPRoute blog/web with no HTTPS listener for blog.example.com. Attach the route to another listener, or undo the change.'
    - 'RoutesWouldDetach: this write leaves HTTPRoute infra/elsewhere with no HTTPS listener for www.example.com. Attach the route to another listener, or undo the change.'
- write: 10
  warnings:
    - 'ChallengeUnreachable: the ACME challenge names no HTTP listener of Gateway infra/edge that admits it. In the issuer''s solver, name that Gateway with sectionName: http.'
