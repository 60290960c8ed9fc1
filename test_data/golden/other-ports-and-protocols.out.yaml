- write: 1
  listeners:
    - inner
    - quic
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  listeners:
    - inner
    - quic
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
- write: 3
  listeners:
    - inner
    - quic
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-https for any hostname was removed: the layout puts that in listener auto-web-shop-io. Attach its routes there.'
- write: 4
  listeners:
    - mine
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 9443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 5
  listeners:
    - mine
  warnings:
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: manual listener mine takes its place. Remove that one to get it back.'
    - 'HostnameTaken: Certificate shop/web gets no listener for shop.io: manual listener mine has it. Remove this name from dnsNames, or that listener once no route or policy names it.'
