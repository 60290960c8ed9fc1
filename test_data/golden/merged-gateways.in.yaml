# Under mergeGateways, another Gateway of the class has a.io, and routes x.wild.io on its wildcard.
- certificates: {infra/old: {spec: {dnsNames: [old.io]}}}
  objects:
    GatewayClass main:
      spec:
        controllerName: gateway.envoyproxy.io/gatewayclass-controller
        parametersRef: {group: gateway.envoyproxy.io, kind: EnvoyProxy, namespace: infra, name: proxy}
    EnvoyProxy infra/proxy: {spec: {mergeGateways: true}}
- certificates: {infra/app: {spec: {dnsNames: [a.io, set.io, x.wild.io, y.wild.io, "*.io", other-port.io, other-class.io]}}}
  objects:
    Gateway shop/own:
      spec:
        allowedListeners: {namespaces: {from: Same}}
        listeners:
          - {name: a, hostname: a.io, port: 443, protocol: HTTPS}
          - {name: old, hostname: old.io, port: 443, protocol: HTTPS}
          - {name: wild, hostname: "*.wild.io", port: 443, protocol: HTTPS}
          - {name: port, hostname: other-port.io, port: 8443, protocol: HTTPS}
    ListenerSet shop/more: {spec: {parentRef: {name: own, namespace: shop}, listeners: [{name: a, hostname: set.io, port: 443, protocol: HTTPS}]}}
    HTTPRoute shop/web: {spec: {parentRefs: [{name: own}], hostnames: [x.wild.io]}}
    Gateway shop/apart: {spec: {gatewayClassName: other, listeners: [{name: a, hostname: other-class.io, port: 443, protocol: HTTPS}]}}
# While that cannot be known, new claims wait. A manifest that does not allow the list only warns.
- failing: {EnvoyProxy: down}
  certificates: {infra/app: {spec: {dnsNames: [a.io, y.wild.io]}}}
- failing: {EnvoyProxy: Policy has not been granted access to Kubernetes resources}
- failing: {EnvoyProxy: null}
  objects: {EnvoyProxy infra/proxy: {spec: {mergeGateways: false}}}
  certificates: {infra/app: {spec: {dnsNames: [set.io]}}}
