- settings: {allowedNamespaces: ["shop=*.shop.io", "blog=*"], gracePeriodSeconds: 60, layout: shared}
  grants: {shop/all: {}, blog/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [a.shop.io]}}}
# The Secret may have any name that shop has consent for, and no other.
- certificates:
    shop/web: null
    blog/rival: {spec: {dnsNames: [b.shop.io]}}
    blog/web: {spec: {dnsNames: [blog.io]}}
# It stays in the shared listener while the others leave that.
- settings: {layout: per-hostname}
- manager: gateway-cert-release
