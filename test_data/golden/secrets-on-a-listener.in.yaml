# Istio serves two.
- objects: {GatewayClass main: {spec: {controllerName: istio.io/gateway-controller}}}
  settings: {layout: shared}
  certificates:
    infra/a: {spec: {dnsNames: [a.io]}}
    infra/b: {spec: {dnsNames: [b.io]}}
    infra/c: {spec: {dnsNames: [c.io]}}
- objects: {GatewayClass main: {spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}}}
# What is stored stays, whatever the limit is.
- objects: {GatewayClass main: {spec: {controllerName: konghq.com/kic-gateway-controller}}}
- settings: {layout: per-hostname}
# And what has no room in the shared listener keeps its own.
- objects: {GatewayClass main: {spec: {controllerName: projectcontour.io/gateway-controller}}}
  settings: {layout: shared}
- objects: {GatewayClass main: {spec: {controllerName: io.cilium/gateway-controller}}}
- objects: {GatewayClass main: {spec: {controllerName: gateway.nginx.org/nginx-gateway-controller}}}
