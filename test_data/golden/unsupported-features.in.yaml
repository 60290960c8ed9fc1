- objects: {GatewayClass main: {spec: {controllerName: example.com/any}, status: {supportedFeatures: [{name: Gateway}]}}}
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
  certificates: {infra/old: {spec: {dnsNames: [old.io]}}}
- settings: {layout: listener-set}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: "true"}}}
  certificates: {infra/new: {spec: {dnsNames: [new.io]}}}
# A hostname stays even if its ListenerSet is there already.
- objects:
    ListenerSet infra/auto-old-edge:
      metadata:
        labels: {app.kubernetes.io/managed-by: gateway-cert}
        annotations: {gateway-cert-operator.io/for-gateway: infra/edge, gateway-cert-operator.io/for-certificate: infra/old}
      spec: {listeners: [{name: auto-old-old-io, port: 443, protocol: HTTPS, hostname: old.io, tls: {certificateRefs: [{name: old-tls}]}}]}
# With no features listed, the profile decides.
- objects: {GatewayClass main: {spec: {controllerName: projectcontour.io/gateway-controller}, status: null}}
- objects: {GatewayClass main: {status: {supportedFeatures: [{name: ListenerSet}]}}}
# AWS is warned of once for each hostname.
- objects: {GatewayClass main: {spec: {controllerName: gateway.k8s.aws/alb}, status: null}, ListenerSet infra/auto-old-edge: null}
  settings: {layout: null}
  certificates: {infra/old: null}
- {}
