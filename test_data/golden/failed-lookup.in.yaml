- certificates:
    infra/app: {spec: {dnsNames: [a.io, b.io]}}
# A replace from Git gets its listeners back.
- failing: {Certificate: connection refused}
  gateway: {spec: {listeners: [{name: http, port: 80, protocol: HTTP}]}}
# cert-manager is not optional: with its CRD gone, the listeners stay.
- failing: {Certificate: Cannot find resource cert-manager.io/v1/Certificate}
# A kept listener still yields to a manual one.
- gateway: {spec: {listeners: [{name: mine, hostname: a.io, port: 443, protocol: HTTPS}]}}
