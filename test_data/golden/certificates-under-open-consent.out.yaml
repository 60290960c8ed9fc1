- write: 1
  listeners:
    - http
    - auto-web-blog-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: blog.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  rejected:
    - 'HostnameTaken: shop.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 3
  rejected:
    - 'HostnameTaken: shop.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 4
  rejected:
    - 'HostnameTaken: shop.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 5
  rejected:
    - 'HostnameTaken: shop.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 6
  warnings:
    - 'HostnameTaken: Gateway infra/edge: Certificate blog/next gets no listener for shop.io: Certificate shop/web has it. Remove the name from one of the two.'
- write: 7
  warnings:
    - 'HostnameTaken: Gateway infra/edge: Certificate blog/new gets no listener for shop.io: Certificate shop/web has it. Remove the name from one of the two.'
