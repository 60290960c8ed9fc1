# Only a local Secret that is not named like its Certificate would be issued twice.
- settings: {allowedNamespaces: [shop], allowedRoutes: All}
  gateway: {metadata: {annotations: {cert-manager.io/cluster-issuer: ca}}}
  grants: {shop/all: {}}
  certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
    infra/same: {spec: {dnsNames: [same.io], secretName: same}}
    shop/web: {spec: {dnsNames: [shop.io]}}
- gateway: {metadata: {annotations: {cert-manager.io/cluster-issuer: null, cert-manager.io/issuer: ca}}}
- gateway: {metadata: {annotations: {cert-manager.io/ignore-tls-listeners: "other, auto-app-app-io"}}}
- gateway: {metadata: {annotations: {cert-manager.io/ignore-tls-listeners: other}}}
