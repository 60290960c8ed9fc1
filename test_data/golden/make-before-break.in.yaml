- settings: {allowedNamespaces: [shop]}
  grants: {shop/old: {spec: {to: [{group: "", kind: Secret, name: web-tls}]}}}
  certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
    shop/web: {spec: {dnsNames: [shop.io]}}
# With no status a hostname moves. With one, it waits whatever waitForIssuance is.
- certificates:
    infra/app: {spec: {secretName: two}}
    shop/web:
      spec: {secretName: two}
      status: &unready {conditions: [{type: Ready, status: "False"}]}
# And then for a grant, since the old Secret has one.
- certificates: {shop/web: {status: &ready {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}}
# It may have one, for all that is known.
- failing: {ReferenceGrant: down}
- failing: {ReferenceGrant: null}
  grants: {shop/old: null, shop/new: {spec: {to: [{group: "", kind: Secret, name: two}]}}}
# A successor waits in the same way, and its options apply at once.
- certificates:
    shop/web: null
    shop/next:
      metadata: {annotations: {gateway-cert-operator.io/allowed-routes: All}}
      spec: {dnsNames: [shop.io]}
      status: *unready
- certificates: {shop/next: {status: *ready}}
# A listener that may not read its Secret has nothing to lose.
- grants: {shop/new: null}
