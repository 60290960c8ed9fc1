- write: 1
  listeners:
    - http
    - auto-app-old-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: old.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
- write: 2
  warnings:
    - 'TunnelNotFound: the Gateway has no cfgate.io/tunnel-ref. Name a CloudflareTunnel there.'
    - 'TLSEndsAtEdge: Certificate infra/app has a listener for old.io, but TLS ends before it reaches this Gateway. Move its routes, then take the Gateway out of its gateway-name.'
    - 'TLSEndsAtEdge: Certificate infra/app gets no listener for new.io: TLS ends before it reaches this Gateway. Take the Gateway out of its gateway-cert-operator.io/gateway-name.'
- write: 3
  listeners:
    - http
  warnings:
    - 'ListenerRemoved: listener auto-app-old-io for old.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'TunnelNotFound: there is no CloudflareTunnel infra/tunnel. Create it, or correct cfgate.io/tunnel-ref.'
- write: 4
- write: 5
- write: 6
  warnings:
    - 'InvalidAnnotation: cfgate.io/origin-protocol has "{}\n". Use http or https.'
    - 'InvalidAnnotation: cfgate.io/origin-ssl-verify has "on". Use true or false.'
    - 'InvalidAnnotation: cfgate.io/origin-http2 has "2". Use true or false.'
    - 'InvalidAnnotation: cfgate.io/origin-h2c has " true". Use true or false.'
    - 'InvalidAnnotation: cfgate.io/cloudflare-proxied has "y". Use true or false.'
    - 'InvalidAnnotation: cfgate.io/origin-connect-timeout has "1500ms". Use whole seconds with a unit, such as 30s or 1m30s.'
    - 'InvalidAnnotation: cfgate.io/ttl has "86401". Use 1 to 86400.'
    - 'InvalidAnnotation: cfgate.io/hostname has "*.example.com". Use a DNS name with no wildcard.'
    - 'AccessPolicyNotFound: there is no CloudflareAccessPolicy other/staff. Create it, or correct cfgate.io/access-policy.'
- write: 7
  rejected:
    - 'InvalidAnnotation: cfgate.io/origin-connect-timeout has "0s". Use whole seconds with a unit, such as 30s or 1m30s.'
- write: 8
