- write: 1
  listeners:
    - http
    - https
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-web-shop-io
  warnings:
    - 'RoutesWouldDetach: this write leaves GRPCRoute blog/both with no HTTPS listener for b.example.com. Attach the route to another listener, or undo the change.'
    - 'RoutesWouldDetach: this write leaves HTTPRoute blog/pinned with no HTTPS listener for a.example.com. Attach the route to another listener, or undo the change.'
- write: 3
  listeners:
    - http
    - https
    - auto-web-shop-io
- write: 4
  listeners:
    - https
    - auto-web-shop-io
  warnings:
    - 'RoutesWouldDetach: this write leaves HTTPRoute infra/redirect with no listener for *.example.com. Attach the route to another listener, or undo the change.'
- write: 5
  listeners:
    - http
    - https
    - auto-web-shop-io
- write: 6
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute blog/pinned with no HTTPS listener for a.example.com. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=blog.'
- write: 7
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute shop/wide with no HTTPS listener for shop.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=shop.'
- write: 8
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute shop/wide with no HTTPS listener for shop.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=shop.'
- write: 9
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute shop/wide with no HTTPS listener for shop.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=shop.'
- write: 10
  rejected:
    - 'RoutesWouldDetach: this write leaves GRPCRoute blog/both with no HTTPS listener for b.example.com, and detaches 1 more. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=blog.'
- write: 11
  listeners:
    - http
    - https
  warnings:
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 12
  listeners:
    - http
    - https
    - auto-https: {allowedRoutes: {namespaces: {from: All}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 13
  listeners:
    - http
    - https
    - auto-https: {allowedRoutes: {namespaces: {from: All}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}, {group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 14
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute shop/wide with no HTTPS listener for shop.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=shop.'
- write: 15
  warnings:
    - 'InvalidAnnotation: gateway-cert-operator.io/detach-routes confirms nothing while it has "sure!". Use a list of namespaces, or true alone.'
- write: 16
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute shop/wide with no HTTPS listener for shop.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=shop.'
- write: 17
  listeners:
    - http
    - https
    - auto-https: {allowedRoutes: {namespaces: {from: All}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: Secret shop/web-tls was removed from listener auto-https: no accepted claim keeps it there. Restore its Certificate, if that was not meant.'
    - 'RoutesWouldDetach: this write leaves HTTPRoute shop/wide with no HTTPS listener for shop.io. Attach the route to another listener, or undo the change.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for shop.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 18
  listeners:
    - http
    - auto-https
  warnings:
    - 'LookupFailed: HTTPRoutes could not be listed, so a check was skipped. Fix the cause: down'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for shop.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
