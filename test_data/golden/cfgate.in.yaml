- certificates: {infra/app: {spec: {dnsNames: [old.io]}}}
# Routes may name a listener that is there already, so that one stays.
- objects: {GatewayClass main: {spec: {controllerName: cfgate.io/cloudflare-tunnel-controller}}}
  certificates: {infra/app: {spec: {dnsNames: [old.io, new.io]}}}
- certificates: {infra/app: null}
  gateway: {metadata: {annotations: {cfgate.io/tunnel-ref: tunnel}}}
  objects: {CloudflareTunnel system/tunnel: {}}
- gateway: {metadata: {annotations: {cfgate.io/tunnel-ref: system/tunnel}}}
- admit: HTTPRoute infra/web
  objects:
    Service infra/web: {}
    CloudflareAccessPolicy infra/staff: {}
    HTTPRoute infra/web:
      metadata:
        annotations:
          cfgate.io/origin-protocol: HTTPS
          cfgate.io/origin-ssl-verify: "No"
          cfgate.io/origin-h2c: ""
          cfgate.io/origin-connect-timeout: 1.5m
          cfgate.io/ttl: "1"
          cfgate.io/hostname: App.example.com
          cfgate.io/access-policy: staff
- admit: HTTPRoute infra/web
  objects:
    HTTPRoute infra/web:
      metadata:
        annotations:
          cfgate.io/origin-protocol: "{}\n"
          cfgate.io/origin-ssl-verify: "on"
          cfgate.io/origin-http2: "2"
          cfgate.io/origin-h2c: " true"
          cfgate.io/cloudflare-proxied: "y"
          cfgate.io/origin-connect-timeout: 1500ms
          cfgate.io/ttl: "86401"
          cfgate.io/hostname: "*.example.com"
          cfgate.io/access-policy: other/staff
- admit: HTTPRoute infra/new
  settings: {checks: deny}
  objects: {HTTPRoute infra/new: {metadata: {annotations: {cfgate.io/origin-connect-timeout: 0s}}}}
# On another implementation, they mean nothing.
- admit: HTTPRoute infra/web
  objects: {GatewayClass main: null}
