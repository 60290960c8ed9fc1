- write: 1
  listeners:
    - http
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  warnings:
    - 'HostnameNotMoved: Certificate shop/web has a listener for shop.io, but it stays on the Gateway, since a move interrupts its traffic. To move it, attach its routes to the new parent too, and set detach-routes.'
    - 'ListenerSetsNotAllowed: Certificate shop/web gets no listener for new.io: the Gateway takes no ListenerSet from its namespace. Admit shop in its spec.allowedListeners.'
- write: 3
  warnings:
    - 'HostnameNotMoved: Certificate shop/web has a listener for shop.io, but it stays on the Gateway, since a move interrupts its traffic. To move it, attach its routes to the new parent too, and set detach-routes.'
    - 'ListenerSetsNotAllowed: Certificate shop/web gets no listener for new.io: the Gateway takes no ListenerSet from its namespace. Admit shop in its spec.allowedListeners.'
- write: 4
  warnings:
    - 'HostnameNotMoved: Certificate shop/web has a listener for shop.io, but it stays on the Gateway, since a move interrupts its traffic. To move it, attach its routes to the new parent too, and set detach-routes.'
- write: 5
  warnings:
    - 'LookupFailed: ListenerSets could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: down'
- write: 6
  warnings:
    - 'LookupFailed: Namespaces could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: down'
- write: 7
  warnings:
    - 'HostnameTaken: Certificate shop/web has a listener for shop.io, but ListenerSet blog/squat has it too. Remove the name there.'
- write: 8
  listeners:
    - auto-web-shop-io
  warnings:
    - 'HostnameNotMoved: Certificate shop/web has a listener for shop.io, but it stays on the Gateway, since a move interrupts its traffic. To move it, attach its routes to the new parent too, and set detach-routes.'
- write: 9
  listeners:
    - wild
  warnings:
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: the layout puts that in listener auto-web-shop-io of ListenerSet shop/auto-web-edge. Attach its routes there.'
- write: 10
  listeners:
    - http
- write: 11
  warnings:
    - 'HostnameTaken: Certificate shop/web has a listener for shop.io, but ListenerSet blog/later has it too. Remove the name there.'
    - 'HostnameTaken: Certificate blog/rival gets no listener for shop.io: Certificate shop/web has it. Remove the name from one of the two.'
- write: 12
  warnings:
    - 'HostnameTaken: Certificate shop/web has a listener for shop.io, but ListenerSet blog/later has it too. Remove the name there.'
    - 'InvalidAnnotation: Certificate shop/web gains and changes no listener while gateway-cert-operator.io/layout has "shared". Use listener-set, or remove it.'
