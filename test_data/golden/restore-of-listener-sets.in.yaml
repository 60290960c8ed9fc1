# The Gateway and blog's rival Certificate are back, and the companion has written no ListenerSet for blog.
- settings: {allowedNamespaces: [shop, blog, wiki=wiki.io], layout: listener-set}
  certificates: {blog/web: {spec: {dnsNames: [shop.io]}}}
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
# The name is blog's to a namespace that has no consent for it.
- {admit: Certificate wiki/web, certificates: {wiki/web: {spec: {dnsNames: [wiki.io, shop.io]}}}}
# shop's objects come back, and shop holds it again.
- admit: Certificate shop/web
  certificates: {shop/web: {metadata: {creationTimestamp: "2026-01-01T00:00:00Z"}, spec: {dnsNames: [shop.io, www.shop.io]}}}
- admit: ListenerSet shop/auto-web-edge
  objects:
    ListenerSet shop/auto-web-edge:
      metadata:
        labels: {app.kubernetes.io/managed-by: gateway-cert}
        annotations: {gateway-cert-operator.io/for-gateway: infra/edge, gateway-cert-operator.io/for-certificate: shop/web}
      spec: {listeners: [{name: auto-web-shop-io, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: web-tls}]}}]}
- {admit: Certificate blog/web, certificates: {blog/web: {spec: {dnsNames: [blog.io]}}}}
- {admit: Certificate blog/web, certificates: {blog/web: {spec: {dnsNames: [blog.io, shop.io]}}}}
