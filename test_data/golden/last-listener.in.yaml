- gateway: {spec: {listeners: null}}
  settings: {allowedNamespaces: [shop]}
  grants: {shop/all: {}}
  certificates:
    infra/web: {spec: {dnsNames: [web.io]}}
    shop/app: {spec: {dnsNames: [app.io]}}
# One listener stays, the owner's before a tenant's, until there is another.
- certificates: {infra/web: null, shop/app: null}
- gateway: {spec: {listeners: [{name: http, port: 80, protocol: HTTP}]}}
