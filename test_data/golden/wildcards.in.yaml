# Under a bare entry, a tenant may go below its own wildcard and nobody else's.
- settings: {allowedNamespaces: ["*"], allowedRoutes: All}
  gateway: {spec: {listeners: [{name: wild, hostname: "*.infra.io", port: 443, protocol: HTTPS}]}}
  grants: {blog/all: {}, shop/all: {}}
  certificates:
    blog/web: {spec: {dnsNames: ["*.blog.io", www.blog.io]}}
    shop/web: {spec: {dnsNames: [a.b.blog.io, a.infra.io]}}
# An entry with a hostname lifts the rule, and the manual listener's owner is warned once.
- settings: {allowedNamespaces: ["*", shop=a.infra.io]}
  certificates:
    shop/web: {spec: {dnsNames: [a.infra.io]}}
# What is served stays under a bare entry.
- settings: {allowedNamespaces: ["*"]}
