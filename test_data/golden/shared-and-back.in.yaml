- settings: {allowedNamespaces: [shop], waitForIssuance: true}
  grants: {shop/all: {}}
  certificates:
    shop/web: {spec: {dnsNames: [a.shop.io, b.shop.io]}, status: &ready {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}
    infra/app: {spec: {dnsNames: [app.io]}, status: *ready}
# A Certificate that is not Ready keeps the listener that it has, until it is.
- settings: {layout: shared, allowedRoutes: All}
  certificates: {infra/app: {metadata: {generation: 2}, spec: {secretName: v2, dnsNames: [app.io, new.io]}}}
- certificates: {infra/app: {metadata: {generation: 1}}}
# On the way back, what the shared listener served stays served: it beats an older rival, and need not be Ready.
- settings: {layout: null, allowedRoutes: null}
  certificates:
    shop/web: {status: null}
    infra/elder: {metadata: {creationTimestamp: "2020-01-01T00:00:00Z"}, spec: {dnsNames: [a.shop.io]}, status: *ready}
