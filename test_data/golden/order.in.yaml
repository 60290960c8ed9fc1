# A stored listener keeps its place, and a new one goes last, in a replace from Git too.
- certificates: {infra/m: {spec: {dnsNames: [m.io]}}}
  gateway: {metadata: {creationTimestamp: "2025-01-01T00:00:00Z", generation: 1}}
- certificates: {infra/z: {spec: {dnsNames: [z.io]}}, infra/a: {spec: {dnsNames: [a.io]}}}
- certificates: {infra/b: {spec: {dnsNames: [b.io]}}}
  gateway: {spec: {listeners: [&http {name: http, port: 80, protocol: HTTP}]}}
# The first listener on a port stays the first, until it goes.
- gateway: {spec: {listeners: [*http, {name: own, hostname: own.io, port: 443, protocol: HTTPS}]}}
- certificates: {infra/m: null}
