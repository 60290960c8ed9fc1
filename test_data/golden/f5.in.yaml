- objects: {GatewayClass main: {spec: {controllerName: f5.com/default-f5-cne-controller}}}
  settings: {allowedRoutes: [shop]}
  certificates: {infra/app: {spec: {dnsNames: [app.io]}}}
- settings: {allowedRoutes: null}
  gateway:
    spec:
      allowedListeners: {namespaces: {from: All}}
      tls: {backend: {clientCertificateRef: {name: client}}}
      listeners:
        - {name: named, port: 80, protocol: HTTP, hostname: a.io, allowedRoutes: {namespaces: {from: Selector}}}
        - {name: pass, port: 8443, protocol: TLS, tls: {certificateRefs: [{kind: ConfigMap, name: a}]}}
        - {name: l4, port: 1, protocol: TCP, allowedRoutes: {kinds: [{kind: L4Route, group: gateway.k8s.f5net.com}, {kind: HTTPRoute}]}}
        - {name: no-group, port: 2, protocol: TCP, allowedRoutes: {kinds: [{kind: L4Route}]}}
# Under deny, a fault that was there only warns, and so does a missing pool.
- settings: {checks: deny}
  gateway:
    spec:
      allowedListeners: null
      tls: null
      listeners: [&named {name: named, port: 80, protocol: HTTP, hostname: a.io}]
      infrastructure: {parametersRef: {group: k8s.f5net.com, kind: F5BnkGateway, name: pool}}
- gateway: {spec: {listeners: [*named, {name: second, port: 81, protocol: HTTP, hostname: a.io}]}}
- gateway: {spec: {addresses: [{value: 10.0.0.5}]}}
# The pool is the one in the first namespace by name, unless the Gateway's has one.
- settings: {checks: null}
  objects:
    F5BnkGateway a/pool: {spec: {ingressConfig: {defaultListenerNetworks: [{startAddress: 10.0.0.1, endAddress: 10.0.0.9}]}}}
    F5BnkGateway a-b/pool: {}
  gateway:
    spec:
      listeners: [{name: http, port: 80, protocol: HTTP}]
      addresses: [{value: 10.0.0.9}, {value: 10.0.0.10}, {value: "2001:db8::A"}, {type: Hostname, value: a.io}]
- objects: {F5BnkGateway infra/pool: {spec: {ingressConfig: {defaultListenerNetworks: [{startAddress: "2001:db8::1", endAddress: "2001:db8::10"}]}}}}
# YAML 1.1 reads an unquoted off as false.
- settings: {checks: false}
- settings: {checks: deny}
  failing: {F5BnkGateway: down}
- failing: {F5BnkGateway: "error finding resource k8s.f5net.com/v1 / F5BnkGateway: ApiError: 404 page not found"}
