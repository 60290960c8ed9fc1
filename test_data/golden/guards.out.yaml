- write: 1
  listeners:
    - https
  warnings:
    - 'PolicyWouldDetach: Certificate shop/web gets no listener for shop.example.com: SecurityPolicy infra/vpn guards it only on listener https. The Gateway''s owner can add sectionName auto-web-shop-example-com to its targetRefs.'
- write: 2
  warnings:
    - 'PolicyWouldDetach: Certificate shop/web gets no listener for shop.example.com: SecurityPolicy infra/vpn guards it only on listener https. The Gateway''s owner can have it target the whole Gateway.'
- write: 3
  warnings:
    - 'LookupFailed: ClientTrafficPolicies could not be listed, so claims that may affect one wait. Fix the cause and write the Gateway again: down'
    - 'LookupFailed: Certificate shop/web gets no listener for shop.example.com: a ClientTrafficPolicy may guard it, and those could not be listed. A later write of the Gateway tries again.'
- write: 4
  warnings:
    - 'RoutesWouldDetach: Certificate shop/web gets no listener for shop.example.com: HTTPRoute shop/web would detach. Give it one more parentRef, with sectionName: auto-web-shop-example-com.'
- write: 5
  listeners:
    - https
    - auto-web-shop-example-com: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate shop/web has a listener for shop.example.com, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 6
  warnings:
    - 'PolicyWouldDetach: Certificate shop/web has a listener for shop.example.com, but SecurityPolicy infra/vpn guards it only on listener https. The Gateway''s owner can add sectionName auto-web-shop-example-com to its targetRefs.'
- write: 7
- write: 8
  rejected:
    - 'InvalidAnnotation: gateway-cert-operator.io/detach-policies has "true!". Use hostnames, such as shop.example.com or *.example.com.'
- write: 9
  listeners:
    - http
    - auto-web-shop-example-com
  warnings:
    - 'PolicyWouldDetach: Certificate shop/web has a listener for shop.example.com, but it stays as it is: SecurityPolicy infra/vpn guards it only on listener auto-web-shop-example-com. The Gateway''s owner can add sectionName auto-https to its targetRefs.'
- write: 10
  listeners:
    - partners
    - auto-web-shop-example-com
  warnings:
    - 'PolicyWouldDetach: Certificate shop/web has a listener for shop.example.com, but the client validation of port 8443 guards it only on listener partners. The Gateway''s owner can give port 443 the same in spec.tls.frontend.'
    - 'PolicyWouldDetach: Certificate shop/web gets no listener for b2b.example.com: the client validation of port 8443 guards it only on listener partners. The Gateway''s owner can give port 443 the same in spec.tls.frontend.'
- write: 11
  listeners:
    - partners
    - auto-web-shop-example-com
    - auto-web-b2b-example-com: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: b2b.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'LookupFailed: SecurityPolicies may not be listed, so this goes on as if there were none. Allow it: add gateway.envoyproxy.io/v1alpha1 SecurityPolicy to contextAwareResources, after its RBAC.'
- write: 12
  listeners:
    - https
  warnings:
    - 'ListenerRemoved: listener auto-web-b2b-example-com for b2b.example.com was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-web-shop-example-com for shop.example.com was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 13
  rejected:
    - 'PolicyWouldDetach: shop.example.com is not for namespace shop on Gateway infra/edge: SecurityPolicy infra/vpn guards it only on listener https. The Gateway''s owner can have it target the whole Gateway.'
