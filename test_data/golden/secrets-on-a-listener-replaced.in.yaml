- settings: {allowedNamespaces: ["*=*"], profile: contour}
  grants: {shop/old: {spec: {to: [{group: "", kind: Secret, name: web-tls}]}}, blog/all: {}}
  certificates:
    shop/web: {metadata: {creationTimestamp: "2024-01-01T00:00:00Z"}, spec: {dnsNames: [shop.io]}}
    blog/web: {spec: {dnsNames: [blog.io]}}
- settings: {layout: shared}
# The listener is full, and the new Secret still asks for its grant.
- certificates: {shop/web: {spec: {secretName: new-tls}}}
# It takes the place of the old one, for which blog has waited too.
- grants: {shop/new: {spec: {to: [{group: "", kind: Secret, name: new-tls}]}}}
