- objects: {GatewayClass main: {spec: {controllerName: traefik.io/gateway-controller}}}
  certificates: {infra/a-name-that-is-long-enough-to-be-cut-for-istio: {spec: {dnsNames: [app.example.com]}}}
- objects: {GatewayClass main: {spec: {controllerName: networking.gke.io/gateway}}}
- objects: {GatewayClass main: {spec: {controllerName: istio.io/gateway-controller}}}
# Each layer of options goes before the profile's.
- objects: {GatewayClass main: {spec: {controllerName: traefik.io/gateway-controller}}}
  settings: {waitForIssuance: false}
  certificates: {infra/b: {spec: {dnsNames: [b.io]}}}
- settings: {waitForIssuance: null, profile: gke}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/profile: " Standard "}}}
  certificates: {infra/c: {spec: {dnsNames: [c.io]}}}
# The class decides listeners, so history stands while it is unknown.
- settings: {profile: null}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/profile: null}}}
  failing: {GatewayClass: down}
  certificates: {infra/c: null, infra/d: {spec: {dnsNames: [d.io]}}}
# A policy that was never given permission to list classes goes on as it always has.
- failing: {GatewayClass: Policy has not been granted access to Kubernetes gateway.networking.k8s.io/v1/GatewayClass resources.}
