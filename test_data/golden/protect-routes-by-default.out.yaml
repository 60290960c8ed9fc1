- write: 1
  listeners:
    - http
    - auto-web-www-blog-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: www.blog.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
    - auto-web-www-shop-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: www.shop.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute blog/web with no HTTPS listener for www.blog.apps.io, and detaches 1 more. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=blog,shop.'
- write: 3
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute blog/web with no HTTPS listener for www.blog.apps.io, and detaches 1 more. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=blog,shop.'
- write: 4
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute blog/web with no HTTPS listener for www.blog.apps.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=blog,shop.'
- write: 5
- write: 6
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute blog/web with no HTTPS listener for www.blog.apps.io, and detaches 1 more. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=blog,shop.'
- write: 7
  rejected:
    - 'LookupFailed: this write may detach routes, and Certificates could not be listed. Confirm it with gateway-cert-operator.io/detach-routes, or fix the cause: down'
- write: 8
  rejected:
    - 'LookupFailed: this write may detach routes, and HTTPRoutes could not be listed. Confirm it with gateway-cert-operator.io/detach-routes, or fix the cause: down'
- write: 9
  rejected:
    - 'RoutesWouldDetach: Gateway infra/edge: this write leaves HTTPRoute shop/web with no HTTPS listener for www.shop.apps.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=shop.'
- write: 10
- write: 11
- write: 12
  warnings:
    - 'RoutesWouldDetach: Gateway infra/edge: this write leaves HTTPRoute blog/web with no HTTPS listener for www.blog.apps.io. Attach the route to another listener, or undo the change.'
- write: 13
  listeners:
    - http
    - auto-web-www-shop-apps-io
  warnings:
    - 'ListenerRemoved: listener auto-web-www-blog-apps-io for www.blog.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for www.blog.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace blog labelled to match.'
- write: 14
  rejected:
    - 'RoutesWouldDetach: Gateway infra/edge: this write leaves HTTPRoute shop/web with no HTTPS listener for www.shop.apps.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=shop.'
- write: 15
- write: 16
  warnings:
    - 'RoutesWouldDetach: Gateway infra/edge: this write leaves HTTPRoute shop/web with no HTTPS listener for www.shop.apps.io. Attach the route to another listener, or undo the change.'
- write: 17
  listeners:
    - https
    - auto-web-www-shop-apps-io
  warnings:
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for www.blog.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace blog labelled to match.'
- write: 18
  rejected:
    - 'RoutesWouldDetach: this write leaves HTTPRoute shop/web with no certificate of its own for www.shop.apps.io. Move the routes first, or confirm with the annotation gateway-cert-operator.io/detach-routes=shop.'
- write: 19
  listeners:
    - https
  warnings:
    - 'ListenerRemoved: listener auto-web-www-shop-apps-io for www.shop.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'RoutesWouldDetach: this write leaves HTTPRoute shop/web with no certificate of its own for www.shop.apps.io. Attach the route to another listener, or undo the change.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for www.shop.apps.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for www.blog.apps.io: its namespace is not allowed. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 20
  listeners:
    - mutual
  warnings:
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for www.blog.apps.io: its namespace is not allowed. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for www.shop.apps.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 21
  rejected:
    - 'PolicyWouldDetach: this write moves *.io to another listener, and the TLS option example.com/mode guards it only on listener mutual. The Gateway''s owner can set that in gateway-cert-operator.io/tls-options.'
- write: 22
  listeners:
    - http
    - auto-wild-wildcard-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: "*.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: wild-tls}], mode: Terminate}}
  warnings:
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for www.blog.apps.io: its namespace is not allowed. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for www.shop.apps.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
