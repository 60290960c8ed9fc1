# Two hostnames give one name: the second gets a hash.
- certificates:
    infra/app.v2: {spec: {dnsNames: [a.b.io, a-b.io, "*.b.io"]}}
# Names stay when the first goes, the Certificate is renamed and the limit drops. A new one is cut.
- settings: {maxNameLength: 20}
  certificates:
    infra/app.v2: null
    infra/next: {spec: {dnsNames: [a-b.io, "*.b.io", a-long-name.b.io], secretName: app.v2-tls}}
