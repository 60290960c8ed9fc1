- write: 1
  listeners:
    - http
    - auto-web-blog-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: blog.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  warnings:
    - 'HostnameNotMoved: Certificate blog/web has a listener for blog.io, but it stays on the Gateway, since a move interrupts its traffic. To move it, attach its routes to the new parent too, and set detach-routes.'
    - 'HostnameNotMoved: Certificate shop/web has a listener for shop.io, but it stays on the Gateway, since a move interrupts its traffic. To move it, attach its routes to the new parent too, and set detach-routes.'
- write: 3
- write: 4
  warnings:
    - 'HostnameNotMoved: Certificate shop/web has a listener for shop.io, but it does not move until Certificate wiki/rival has all its listeners, since it might not get its own back.'
    - 'HostnameTaken: Certificate wiki/rival gets no listener for shop.io: Certificate shop/web has it. Remove the name from one of the two.'
- write: 5
  listeners:
    - http
    - auto-web-blog-io
  warnings:
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: the layout puts that in listener auto-web-shop-io of ListenerSet shop/auto-web-edge. Attach its routes there.'
- write: 6
  warnings:
    - 'HostnameTaken: blog.io is not for namespace blog on Gateway infra/edge: listener auto-web-blog-io has it on that port, and with two a data plane may serve neither. Attach routes to that one.'
    - 'ListenerLimit: more.io is not for namespace blog on Gateway infra/edge: its namespace may have 2. Use a wildcard, or raise gateway-cert-operator.io/max-listeners-per-namespace.'
- write: 7
  listeners:
    - http
  warnings:
    - 'ListenerRemoved: listener auto-web-blog-io for blog.io was removed: the layout puts that in listener auto-web-blog-io of ListenerSet blog/auto-web-edge. Attach its routes there.'
- write: 8
  listeners:
    - http
    - auto-a-a-apps-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-tls}], mode: Terminate}}
    - auto-a-wildcard-apps-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: "*.apps.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-tls}], mode: Terminate}}
    - auto-web-blog-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: blog.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 9
  listeners:
    - http
    - auto-a-a-apps-io
  warnings:
    - 'ListenerRemoved: listener auto-a-wildcard-apps-io for *.apps.io was removed: the layout puts that in listener auto-a-wildcard-apps-io of ListenerSet infra/auto-a-edge. Attach its routes there.'
    - 'ListenerRemoved: listener auto-web-blog-io for blog.io was removed: the layout puts that in listener auto-web-blog-io of ListenerSet blog/auto-web-edge. Attach its routes there.'
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: the layout puts that in listener auto-web-shop-io of ListenerSet shop/auto-web-edge. Attach its routes there.'
    - 'RoutesWouldDetach: this write leaves HTTPRoute shop/web with no HTTPS listener for shop.io. Attach the route to another listener, or undo the change.'
    - 'HostnameNotMoved: Certificate infra/a has a listener for a.apps.io, but it does not move until Certificate infra/a has all its listeners, since it might not get its own back.'
