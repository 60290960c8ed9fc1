- write: 1
  listeners:
    - http
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate, options: {example.com/mode: mutual}}}
- write: 2
  rejected:
    - 'PolicyWouldDetach: this write takes the TLS option example.com/mode from shop.io. The Gateway''s owner can set that in gateway-cert-operator.io/tls-options.'
- write: 3
  rejected:
    - 'PolicyWouldDetach: this write takes the client validation of port 8443 from shop.io. The Gateway''s owner can give port 443 the same in spec.tls.frontend.'
- write: 4
  listeners:
    - http
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate, options: {example.com/mode: strict}}}
- write: 5
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate, options: {example.com/mode: strict}}}
  warnings:
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
- write: 6
  rejected:
    - 'PolicyWouldDetach: this write takes the TLS option example.com/mode from shop.io. The Gateway''s owner can set that in gateway-cert-operator.io/tls-options.'
- write: 7
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
