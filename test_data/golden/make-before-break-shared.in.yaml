- settings: {allowedNamespaces: [shop, blog], layout: shared}
  grants: {blog/all: {}, shop/old: {spec: {to: [{group: "", kind: Secret, name: web-tls}]}}}
  certificates: {shop/web: {spec: {dnsNames: [a.shop.io]}}}
- certificates:
    blog/wild: {spec: {dnsNames: ["*.shop.io"]}}
    blog/elder: {metadata: {creationTimestamp: 2020-01-01T00:00:00Z}, spec: {dnsNames: [a.shop.io]}}
# Nothing records that web-tls was this Certificate's. It stays, and the rival gets nothing.
- certificates: {shop/web: {spec: {secretName: two}, status: {conditions: [{type: Ready, status: "False"}]}}}
- certificates: {shop/web: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}}
# The new Secret goes before the older rival, and in spite of the later wildcard.
- grants: {shop/all: {}}
- certificates: {shop/web: {spec: {secretName: three}, status: {conditions: [{type: Ready, status: "False"}]}}}
# It gets no more time than its consent.
- settings: {allowedNamespaces: [blog]}
