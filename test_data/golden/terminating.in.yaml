- certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
# Nothing may hold up the removal of a finalizer.
- certificates: {infra/app: null}
  gateway: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z", annotations: {gateway-cert-operator.io/port: bad}}}
