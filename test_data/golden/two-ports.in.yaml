- bypass: true
  gateway:
    spec:
      listeners:
        - {name: auto-a, hostname: app.io, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{name: app-tls}]}}
        - {name: auto-b, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: app-tls}]}}
# Of two listeners for one hostname, the one on the managed port carries on.
- certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
