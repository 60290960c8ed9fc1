- gateway:
    spec:
      listeners:
        - {name: grpc, port: 80, protocol: HTTP, allowedRoutes: {kinds: [{kind: GRPCRoute}]}}
        - {name: http, port: 81, protocol: HTTP, allowedRoutes: {kinds: [{kind: HTTPRoute}]}}
# Of Certificates that are equally old, the first by name wins, whichever is being written.
- certificates:
    infra/a: {spec: {dnsNames: [a.io]}}
    infra/c: {spec: {dnsNames: [c.io]}}
    infra/b: {spec: {dnsNames: [a.io, c.io]}}
  admit: Certificate infra/b
- objects:
    Service infra/web: {}
    HTTPRoute infra/web: {spec: {parentRefs: [{name: edge, sectionName: grpc}]}}
  admit: HTTPRoute infra/web
# Its only backend is foreign, and its ListenerSet is not let in.
- objects:
    ListenerSet infra/set: {spec: {listeners: [{name: more, port: 82, protocol: HTTP}]}}
    HTTPRoute infra/web:
      spec:
        parentRefs: [{kind: ListenerSet, name: set}]
        rules: [{backendRefs: [{name: web, namespace: shop, port: 80}]}]
  admit: HTTPRoute infra/web
# With no permission to list ListenerSets, it cannot tell where else the route would fit.
- bypass: true
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
- failing: {ListenerSet: has not been granted access to Kubernetes}
  objects:
    HTTPRoute infra/web: {spec: {parentRefs: [{name: edge, sectionName: grpc}], rules: []}}
  admit: HTTPRoute infra/web
