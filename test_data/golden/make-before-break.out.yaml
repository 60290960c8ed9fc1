- write: 1
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: two}], mode: Terminate}}
    - auto-web-shop-io
  warnings:
    - 'NotIssued: Certificate shop/web has a listener for shop.io, but is not Ready, so that stays on Secret shop/web-tls. Once it is, the companion or any write of the Gateway moves it.'
- write: 3
  warnings:
    - 'MissingReferenceGrant: Certificate shop/web has a listener for shop.io, but it stays as it is: the Gateway may not read Secret shop/two yet. Run the companion, or create a ReferenceGrant.'
- write: 4
  warnings:
    - 'LookupFailed: ReferenceGrants could not be listed, so a missing one goes unreported, and a hostname stays on the Secret that it has. Fix the cause: down'
    - 'MissingReferenceGrant: Certificate shop/web has a listener for shop.io, but it stays as it is: the Gateway may not read Secret shop/two yet. Run the companion, or create a ReferenceGrant.'
- write: 5
  listeners:
    - http
    - auto-app-app-io
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: two, namespace: shop}], mode: Terminate}}
- write: 6
  listeners:
    - http
    - auto-app-app-io
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: All}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: two, namespace: shop}], mode: Terminate}}
  warnings:
    - 'NotIssued: Certificate shop/next has a listener for shop.io, but is not Ready, so that stays on Secret shop/two. Once it is, the companion or any write of the Gateway moves it.'
- write: 7
  warnings:
    - 'MissingReferenceGrant: Certificate shop/next has a listener for shop.io, but it stays as it is: the Gateway may not read Secret shop/next-tls yet. Run the companion, or create a ReferenceGrant.'
- write: 8
  listeners:
    - http
    - auto-app-app-io
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: All}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: next-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'MissingReferenceGrant: Certificate shop/next has a listener for shop.io, but the Gateway may not read its Secret. Create a ReferenceGrant in shop from Gateways in infra to Secret next-tls.'
