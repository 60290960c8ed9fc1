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
- write: 4
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}, {group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 5
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}, {group: "", kind: Secret, name: web-tls, namespace: shop}, {group: "", kind: Secret, name: new-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'InGracePeriod: no Certificate has Secret shop/web-tls any more. It stays in auto-https until the companion releases it, after 60 s. Restore its Certificate to keep it.'
