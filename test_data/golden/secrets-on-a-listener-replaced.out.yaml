- write: 1
  listeners:
    - http
    - auto-web-blog-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: blog.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-web-blog-io
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
    - 'ListenerLimit: Certificate blog/web has a listener for blog.io, but it stays as it is: auto-https is full, since this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
- write: 3
  warnings:
    - 'SecretRetained: no Certificate has Secret shop/web-tls any more. It stays in auto-https until Certificate shop/web, which may replace it, is Ready and has its grant. Fix or delete that one.'
    - 'ListenerLimit: Certificate blog/web has a listener for blog.io, but it stays as it is: auto-https is full, since this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
    - 'MissingReferenceGrant: Certificate shop/web gets no listener for shop.io: the Gateway may not read Secret shop/new-tls yet. Run the companion, or create a ReferenceGrant.'
- write: 4
  listeners:
    - http
    - auto-web-blog-io
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: new-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: Secret shop/web-tls was removed from listener auto-https: no accepted claim keeps it there. Restore its Certificate, if that was not meant.'
    - 'ListenerLimit: Certificate blog/web has a listener for blog.io, but it stays as it is: auto-https is full, since this data plane serves 1 Secret from a listener. Use the layout per-hostname.'
