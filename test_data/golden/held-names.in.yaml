- certificates:
    infra/web: {spec: {dnsNames: [a-b.io]}}
# This hostname would have the same name. The removal of what was typed is reported all the same.
- certificates:
    infra/web: {spec: {dnsNames: [a.b.io, a-b.io]}}
  gateway:
    spec:
      listeners:
        - {name: http, port: 80, protocol: HTTP}
        - {name: auto-typed, port: 443, protocol: HTTPS, hostname: typed.io}
# A catch-all by another name is not the shared listener, and holds nothing.
- bypass: true
  gateway:
    spec:
      listeners:
        - {name: http, port: 80, protocol: HTTP}
        - {name: auto-any, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: web-tls, namespace: shop}]}}
- certificates:
    infra/web: null
    shop/web: {spec: {dnsNames: [shop.io]}}
