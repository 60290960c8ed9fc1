# A catch-all protects nothing.
- settings: {allowedNamespaces: [shop], allowedRoutes: All}
  gateway: {spec: {listeners: [{name: any, port: 443, protocol: HTTPS}]}}
  grants: {shop/all: {}}
  certificates:
    shop/web: {spec: {dnsNames: [shop.io]}}
