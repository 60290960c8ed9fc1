- write: 1
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: wild-tls, namespace: blog}, {group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'HostnameTaken: Certificate blog/elder gets no listener for a.shop.io: Certificate shop/web has it. Remove the name from one of the two.'
- write: 3
  warnings:
    - 'SecretRetained: no Certificate has Secret shop/web-tls any more. It stays in auto-https until Certificate shop/web, which may replace it, is Ready and has its grant. Fix or delete that one.'
    - 'NotIssued: Certificate shop/web gets no listener for a.shop.io: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
    - 'HostnameTaken: Certificate blog/elder gets no listener for a.shop.io: Secret shop/web-tls keeps it for a Certificate that is to replace it. Remove the name from one of the two.'
- write: 4
  warnings:
    - 'SecretRetained: no Certificate has Secret shop/web-tls any more. It stays in auto-https until Certificate shop/web, which may replace it, is Ready and has its grant. Fix or delete that one.'
    - 'MissingReferenceGrant: Certificate shop/web gets no listener for a.shop.io: the Gateway may not read Secret shop/two yet. Run the companion, or create a ReferenceGrant.'
    - 'HostnameTaken: Certificate blog/elder gets no listener for a.shop.io: Secret shop/web-tls keeps it for a Certificate that is to replace it. Remove the name from one of the two.'
- write: 5
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: wild-tls, namespace: blog}, {group: "", kind: Secret, name: two, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: Secret shop/web-tls was removed from listener auto-https: no accepted claim keeps it there. Restore its Certificate, if that was not meant.'
    - 'HostnameTaken: Certificate blog/elder gets no listener for a.shop.io: Certificate shop/web has it. Remove the name from one of the two.'
- write: 6
  warnings:
    - 'SecretRetained: no Certificate has Secret shop/two any more. It stays in auto-https until Certificate shop/web, which may replace it, is Ready and has its grant. Fix or delete that one.'
    - 'NotIssued: Certificate shop/web gets no listener for a.shop.io: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
    - 'HostnameTaken: Certificate blog/elder gets no listener for a.shop.io: Secret shop/two keeps it for a Certificate that is to replace it. Remove the name from one of the two.'
- write: 7
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: elder-tls, namespace: blog}, {group: "", kind: Secret, name: wild-tls, namespace: blog}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: Secret shop/two was removed from listener auto-https: no accepted claim keeps it there. Restore its Certificate, if that was not meant.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for a.shop.io: its namespace is not allowed. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
