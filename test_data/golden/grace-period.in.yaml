- settings: {allowedNamespaces: [shop, blog], gracePeriodSeconds: 60}
  grants: {shop/all: {}, blog/all: {}}
  certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
    shop/web: {spec: {dnsNames: [shop.io, "*.shop.io"]}}
# No other namespace gets these, or a name below the wildcard, even through a replace from Git.
- certificates:
    infra/app: null
    shop/web: null
    infra/rival: {spec: {dnsNames: [shop.io]}}
    blog/rival: {spec: {dnsNames: [app.io, a.shop.io]}}
  gateway: {spec: {listeners: [{name: http, port: 80, protocol: HTTP}]}}
# A Certificate's author is told what it gets afterwards.
- admit: Certificate blog/late
  settings: {checks: deny}
  certificates: {blog/late: {spec: {dnsNames: [b.shop.io]}}}
# The companion names what it releases: here, shop's shop.io.
- certificates: {blog/late: null}
  manager: gateway-cert-release:f5343baad35eb148
# A manual listener takes its hostname at once.
- gateway:
    spec:
      listeners:
        - {name: http, port: 80, protocol: HTTP}
        - {name: mine, hostname: app.io, port: 443, protocol: TLS}
- manager: gateway-cert-release
# So does a write that withdraws consent.
- certificates: {blog/rival: null}
  settings: {allowedNamespaces: [shop]}
# A Gateway's only listener has no period to run out.
- certificates: {infra/rival: null}
  gateway: {spec: {listeners: []}}
