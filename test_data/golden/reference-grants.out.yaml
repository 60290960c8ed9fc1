- write: 1
  listeners:
    - http
    - auto-web-a-io: {allowedRoutes: {namespaces: {from: All}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-b-io: {allowedRoutes: {namespaces: {from: All}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'MissingReferenceGrant: Certificate shop/web has a listener for a.io, but the Gateway may not read its Secret. Create a ReferenceGrant in shop from Gateways in infra to Secret web-tls.'
- write: 2
- write: 3
  warnings:
    - 'LookupFailed: ReferenceGrants could not be listed, so a missing one goes unreported, and a hostname stays on the Secret that it has. Fix the cause: connection refused'
- write: 4
  warnings:
    - 'MissingReferenceGrant: Certificate shop/web has a listener for a.io, but the Gateway may not read its Secret. Create a ReferenceGrant in shop from Gateways in infra to Secret web-tls.'
