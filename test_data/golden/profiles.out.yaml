- write: 1
  listeners:
    - http
  warnings:
    - 'NotIssued: Certificate infra/a-name-that-is-long-enough-to-be-cut-for-istio gets no listener for app.example.com: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
- write: 2
  warnings:
    - 'NotIssued: Certificate infra/a-name-that-is-long-enough-to-be-cut-for-istio gets no listener for app.example.com: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
- write: 3
  listeners:
    - http
    - auto-a-name-that-is-long-enough-to-be-cut-for-istio-ap-953228a0: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-name-that-is-long-enough-to-be-cut-for-istio-tls}], mode: Terminate}}
- write: 4
  listeners:
    - http
    - auto-a-name-that-is-long-enough-to-be-cut-for-istio-ap-953228a0
    - auto-b-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: b-tls}], mode: Terminate}}
- write: 5
  listeners:
    - http
    - auto-a-name-that-is-long-enough-to-be-cut-for-istio-ap-953228a0
    - auto-b-b-io
    - auto-c-c-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: c.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: c-tls}], mode: Terminate}}
- write: 6
  warnings:
    - 'LookupFailed: GatewayClasses could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: down'
- write: 7
  listeners:
    - http
    - auto-a-name-that-is-long-enough-to-be-cut-for-istio-ap-953228a0
    - auto-b-b-io
    - auto-d-d-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: d.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: d-tls}], mode: Terminate}}
  warnings:
    - 'LookupFailed: GatewayClasses may not be listed, so this goes on as if there were none. Allow it: add gateway.networking.k8s.io/v1 GatewayClass to contextAwareResources, after its RBAC.'
    - 'ListenerRemoved: listener auto-c-c-io for c.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
