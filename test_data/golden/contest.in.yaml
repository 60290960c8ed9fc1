# The older claim wins, and among equals the first by namespace/name.
- settings: {allowedNamespaces: ["*"], allowedRoutes: All}
  grants: {shop/all: {}, zoo/all: {}}
  certificates:
    blog/web: {spec: {dnsNames: [x.io]}}
    zoo/web: {metadata: {creationTimestamp: "2020-01-01T00:00:00Z"}, spec: {dnsNames: [x.io]}}
    shop/web: {metadata: {creationTimestamp: "2020-01-01T00:00:00Z"}, spec: {dnsNames: [x.io]}}
# The holder beats the Gateway's namespace, and its Secret beats an older one beside it.
- certificates:
    blog/web: null
    infra/home: {spec: {dnsNames: [x.io]}}
    shop/elder: {metadata: {creationTimestamp: "2010-01-01T00:00:00Z"}, spec: {dnsNames: [x.io]}}
# When the holder goes, the Gateway's namespace beats an older tenant, and the change of hands is reported.
- certificates: {shop/web: null, shop/elder: null}
