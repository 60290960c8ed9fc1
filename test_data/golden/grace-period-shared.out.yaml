- write: 1
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}, {group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'InGracePeriod: no Certificate has Secret shop/web-tls any more. It stays in auto-https until the companion releases it, after 60 s. Restore its Certificate to keep it.'
    - 'HostnameTaken: Certificate blog/rival gets no listener for b.shop.io: Secret shop/web-tls keeps it for a grace period. The companion tries again once that is over.'
- write: 3
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-blog-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: blog.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: Secret blog/web-tls was removed from listener auto-https: no accepted claim keeps it there. Restore its Certificate, if that was not meant.'
    - 'InGracePeriod: no Certificate has Secret shop/web-tls any more. It stays in auto-https until the companion releases it, after 60 s. Restore its Certificate to keep it.'
    - 'HostnameTaken: Certificate blog/rival gets no listener for b.shop.io: Secret shop/web-tls keeps it for a grace period. The companion tries again once that is over.'
- write: 4
  listeners:
    - http
    - auto-web-blog-io
    - auto-rival-b-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: b.shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: rival-tls, namespace: blog}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-https for any hostname was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
