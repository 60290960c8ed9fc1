- settings: {waitForIssuance: true}
  certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
# The only listener is a managed one that was never stored. It stays, as the next write would shape it.
- gateway:
    spec:
      listeners:
        - {name: auto-mine, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: mine}]}}
