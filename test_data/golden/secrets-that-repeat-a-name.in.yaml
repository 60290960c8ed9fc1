- settings: {allowedNamespaces: ["*=*"], profile: envoy-gateway, layout: shared, gracePeriodSeconds: 60}
  grants: {shop/all: {}, blog/all: {}}
  certificates:
    shop/web: {metadata: {creationTimestamp: "2024-01-01T00:00:00Z"}, spec: {dnsNames: [shop.io, pay.shop.io]}}
    blog/web: {spec: {dnsNames: [blog.io]}}
# Envoy Gateway leaves out the later of the two, which must be blog's.
- certificates: {blog/web: {spec: {dnsNames: [blog.io, shop.io]}}}
# Its Secret holds the name until it is issued again.
- certificates: {blog/web: {spec: {dnsNames: [blog.io]}, status: {conditions: [{type: Ready, status: "False"}]}}}
- certificates: {blog/web: {status: &ready {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}}
# The retained Secret goes before its successor, or pay.shop.io would get no grace period.
- certificates: {shop/web: {spec: {secretName: new-tls, dnsNames: [shop.io]}, status: *ready}}
