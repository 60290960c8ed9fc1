- objects: {GatewayClass main: {spec: {controllerName: gateway.nginx.org/nginx-gateway-controller}}}
  gateway:
    spec:
      listeners:
        - {name: db, port: 443, protocol: TLS, hostname: db.apps.io, tls: {mode: Passthrough}}
        - {name: legacy, port: 443, protocol: TLS, hostname: "*.old.io", tls: {mode: Passthrough}}
        - {name: elsewhere, port: 8443, protocol: TLS, tls: {mode: Passthrough}}
  certificates: {infra/app: {spec: {dnsNames: ["*.apps.io", a.apps.io, a.b.old.io, old.io]}}}
# The shared listener has no hostname, and so overlaps them all.
- settings: {layout: shared}
  certificates: {infra/app: {spec: {dnsNames: [a.apps.io]}}}
- settings: {layout: null, profile: envoy-gateway}
  certificates: {infra/app: {spec: {dnsNames: ["*.apps.io", a.apps.io]}}}
# What is stored stays.
- settings: {profile: cilium}
# A tenant's wildcard would end another's passthrough. A listener with no hostname keeps nobody out.
- settings: {allowedNamespaces: ["*=*"]}
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
  grants: {shop/all: {}}
  objects:
    ListenerSet blog/own:
      spec:
        listeners:
          - {name: mqtt, port: 443, protocol: TLS, hostname: mqtt.iot.io, tls: {mode: Passthrough}}
          - {name: all, port: 443, protocol: TLS, tls: {mode: Passthrough}}
  certificates: {infra/app: {spec: {dnsNames: [a.apps.io]}}, shop/web: {spec: {dnsNames: ["*.iot.io", shop.io]}}}
# It was accepted before there was such a profile, so this only warns.
- settings: {checks: deny}
  admit: Certificate shop/new
  certificates: {shop/new: {spec: {dnsNames: [a.old.io]}}}
