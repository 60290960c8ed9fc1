# On GKE, a port has 15 Secrets in all. A Secret that is there already costs no more.
- settings: {profile: gke, waitForIssuance: false}
  gateway:
    spec:
      listeners:
        - name: own
          hostname: own.io
          port: 443
          protocol: HTTPS
          tls: {certificateRefs: [{name: s0}, {name: s1}, {name: s2}, {name: s3}, {name: s4}, {name: s5}, {name: s6}, {name: s7}, {name: s8}, {name: s9}, {name: s10}, {name: s11}, {name: s12}, {name: s13}]}
  certificates: {infra/a: {spec: {dnsNames: [a.io, www.a.io]}}, infra/b: {spec: {dnsNames: [b.io]}}}
- certificates: {infra/a: null}
- gateway: {metadata: {annotations: {networking.gke.io/certmap: main}}}
  certificates: {infra/b: {spec: {dnsNames: [b.io, www.b.io]}}}
# On Traefik the stored listeners keep their port. With none, they take that of the one HTTPS port.
- settings: {profile: traefik}
  gateway:
    metadata: {annotations: {networking.gke.io/certmap: null}}
    spec: {listeners: [&secure {name: websecure, hostname: own.io, port: 8443, protocol: HTTPS}]}
- certificates: {infra/b: null}
- certificates: {infra/b: {spec: {dnsNames: [b.io]}}}
- certificates: {infra/b: null}
- certificates: {infra/b: {spec: {dnsNames: [b.io]}}}
  gateway: {spec: {listeners: [*secure, {name: internal, hostname: own.io, port: 9443, protocol: HTTPS}]}}
# On kgateway, a TrafficPolicy for one listener is a guard.
- settings: {profile: null}
  gateway: {spec: {listeners: [{name: https, hostname: "*.c.io", port: 443, protocol: HTTPS}]}}
  certificates: {infra/c: {spec: {dnsNames: [www.c.io]}}}
  objects:
    GatewayClass main: {spec: {controllerName: kgateway.dev/kgateway}}
    TrafficPolicy infra/login: {spec: {targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge, sectionName: https}]}}
