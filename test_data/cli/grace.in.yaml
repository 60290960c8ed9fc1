- case: The Certificate has gone, and a rival waits.
  run: [plan, explain shop.test, explain certificate/rival]
  with:
    ClusterAdmissionPolicy gateway-cert-policy: {spec: {settings: {gracePeriodSeconds: 60}}}
    Certificate rival: {metadata: {namespace: infra}}
    Certificate web: null

- case: A Certificate that waits to be issued has a challenge that nothing reaches.
  run: [explain new.test]
  with:
    ClusterAdmissionPolicy gateway-cert-policy: {spec: {settings: {waitForIssuance: true}}}
    Certificate new: {spec: {secretName: new-tls, dnsNames: [new.test]}, status: null}
    HTTPRoute solver: {metadata: {labels: {acme.cert-manager.io/http01-solver: "true"}}, spec: {hostnames: [new.test]}}
