- certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
# The edit is undone, and the listener that only looks managed is removed with a warning.
- gateway:
    spec:
      listeners:
        - {name: auto-app-app-io, hostname: app.io, port: 8443, protocol: HTTPS}
        - {name: auto-mine, port: 8080, protocol: HTTP}
        - {name: http, port: 80, protocol: HTTP}
- gateway: {spec: {listeners: none}}
