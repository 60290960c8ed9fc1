- certificates: {infra/app: {spec: {dnsNames: [app.io]}}}
  gateway:
    spec:
      allowedListeners: {namespaces: {from: All}}
      listeners: [{name: legacy, port: 443, protocol: TLS, tls: {mode: Passthrough}}]
# A tenant's ListenerSet is named, and costs nobody a listener.
- certificates: {infra/app: {spec: {dnsNames: [app.io, more.io]}}}
  objects:
    ListenerSet blog/raw: {spec: {listeners: [{name: quic, port: 443, protocol: UDP}, {name: tcp, port: 443, protocol: TCP}]}}
- certificates: {infra/app: null}
