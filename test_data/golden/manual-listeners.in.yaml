- certificates:
    infra/app: {spec: {dnsNames: [a.io, b.io, c.io]}}
# A manual listener wins its hostname on the port. Another port or UDP is no conflict.
- gateway:
    spec:
      listeners:
        - {name: mine, hostname: a.io, port: 443, protocol: HTTPS}
        - {name: pass, hostname: b.io, port: 443, protocol: TLS, tls: {mode: Passthrough}}
        - {name: alt, hostname: c.io, port: 8443, protocol: HTTPS}
        - {name: quic, port: 443, protocol: UDP}
# Plain TCP on the port blocks every claim.
- gateway: {spec: {listeners: [{name: raw, port: 443, protocol: TCP}]}}
  certificates:
    infra/app: {spec: {dnsNames: [c.io]}}
