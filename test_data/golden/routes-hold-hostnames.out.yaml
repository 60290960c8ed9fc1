- write: 1
  listeners:
    - https
- write: 2
  listeners:
    - https
    - auto-web-free-example-com: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: free.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate blog/web has a listener for free.example.com, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
    - 'HostnameTaken: Certificate blog/web gets no listener for shop.example.com: HTTPRoute shop/web serves shop.example.com. Use another hostname, or have it removed there.'
    - 'HostnameTaken: Certificate shop/api gets no listener for api.example.com: GRPCRoute blog/api serves api.example.com. Use another hostname, or have it removed there.'
- write: 3
  listeners:
    - https
  warnings:
    - 'ListenerRemoved: listener auto-web-free-example-com for free.example.com was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'RoutesWouldDetach: Certificate infra/api gets no listener for api.example.com: GRPCRoute blog/api would detach. Add blog to the Certificate''s allowed-routes.'
    - 'RoutesWouldDetach: Certificate shop/web gets no listener for shop.example.com: HTTPRoute shop/web would detach. Give it one more parentRef, with sectionName: auto-web-shop-example-com.'
- write: 4
  listeners:
    - https
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'LookupFailed: HTTPRoutes could not be listed, so claims that may affect a route wait. Fix the cause and write the Gateway again: down'
    - 'LookupFailed: Certificate shop/web gets no listener for shop.example.com: it may affect a route, and routes could not be listed. A later write of the Gateway tries again.'
- write: 5
  warnings:
    - 'NotIssued: Certificate shop/web gets no listener for shop.example.com: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
- write: 6
  warnings:
    - 'MissingReferenceGrant: Certificate shop/web gets no listener for shop.example.com: the Gateway may not read Secret shop/web-tls yet. Run the companion, or create a ReferenceGrant.'
- write: 7
  listeners:
    - https
    - auto-app-app-io
    - auto-web-shop-example-com: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate shop/web has a listener for shop.example.com, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 8
- write: 9
  warnings:
    - 'InvalidAnnotation: Certificate infra/api detaches no route while gateway-cert-operator.io/detach-routes has "sure". Use true or false.'
    - 'RoutesWouldDetach: Certificate infra/api gets no listener for api.example.com: GRPCRoute blog/api would detach. Add blog to the Certificate''s allowed-routes.'
- write: 10
  listeners:
    - https
    - auto-app-app-io
    - auto-web-shop-example-com
    - auto-api-api-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: api.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: api-tls}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate infra/api has a listener for api.example.com, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 11
  listeners:
    - https
    - auto-app-app-io
    - auto-web-shop-example-com
    - auto-api-api-example-com
    - auto-more-more-example-com: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: more.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: more-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'LookupFailed: HTTPRoutes may not be listed, so this goes on as if there were none. Allow it: add gateway.networking.k8s.io/v1 HTTPRoute to contextAwareResources, after its RBAC.'
    - 'ShadowsListener: Certificate shop/more has a listener for more.example.com, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
