- write: 1
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}, {group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}, {group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
  warnings:
    - 'HostnameTaken: Certificate shop/web has a listener for shop.io, but Certificate blog/web lists it too, in a Secret of auto-https. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate blog/web has a listener for shop.io, but Certificate shop/web lists it too, in a Secret of auto-https. Remove the name from one of the two.'
- write: 3
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}, {group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 4
- write: 5
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}, {group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
  warnings:
    - 'SecretRetained: no Certificate has Secret shop/web-tls any more. It stays in auto-https until Certificate shop/web, which may replace it, is Ready and has its grant. Fix or delete that one.'
    - 'NotIssued: Certificate shop/web gets no listener for shop.io: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
