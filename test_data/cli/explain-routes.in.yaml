- case: A redirect on the HTTP listener and another hostname are no routes for it. One for another Gateway is named.
  run: [explain shop.test]
  with:
    HTTPRoute web: {spec: {parentRefs: [{name: edge, namespace: infra, sectionName: http}], rules: [{filters: [{type: RequestRedirect}]}]}}
    HTTPRoute other: {spec: {hostnames: [other.test]}}
    HTTPRoute elsewhere: {spec: {parentRefs: [{name: edge}]}}

- case: It names a listener that does not exist.
  run: [explain shop.test]
  with: {HTTPRoute web: {spec: {parentRefs: [{name: mesh, kind: Service}, {name: edge, namespace: infra, sectionName: https}]}}}

- case: It is on the HTTP listener, and stays there.
  run: [explain shop.test]
  with: {HTTPRoute web: {spec: {parentRefs: [{name: edge, namespace: infra, sectionName: http}]}}}

- case: It is on the HTTP listener by its port.
  run: [explain shop.test]
  with: {HTTPRoute web: {spec: {parentRefs: [{name: edge, namespace: infra, port: 80}]}}}

- case: Its namespace is not allowed.
  run: [explain shop.test]
  with: {HTTPRoute web: {metadata: {namespace: canary}}}

- case: Its backend is missing.
  run: [explain shop.test]
  with:
    HTTPRoute web: &broken
      status:
        parents:
          - parentRef: {name: edge, namespace: infra}
            conditions: [{type: ResolvedRefs, status: "False", reason: BackendNotFound, message: no Service}]

- case: One sound route is enough, of either kind.
  run: [explain shop.test]
  with:
    HTTPRoute web: *broken
    HTTPRoute wild: {kind: GRPCRoute, spec: {hostnames: ["*.test"]}}

- case: The listener allows only another kind of route.
  run: [explain shop.test]
  with:
    Certificate web: null
    Gateway edge:
      status: null
      spec:
        listeners:
          - name: grpc
            hostname: shop.test
            port: 443
            protocol: HTTPS
            tls: {certificateRefs: [{name: web-tls}]}
            allowedRoutes: {namespaces: {from: All}, kinds: [{kind: GRPCRoute}]}

- case: A manual listener serves it with the Certificate's Secret.
  run: [explain shop.test, explain certificate/web]
  with:
    Gateway edge: &manual
      status: {listeners: [{name: https, conditions: [{type: Programmed, status: "True", observedGeneration: 2}]}]}
      spec:
        listeners:
          - name: https
            port: 443
            protocol: HTTPS
            tls: {certificateRefs: [{name: web-tls, namespace: shop}]}
            allowedRoutes: {namespaces: {from: All}}

- case: A listener of its own would not take its route.
  run: [explain certificate/web]
  with:
    Gateway edge: *manual
    Certificate web: {spec: {secretName: own-tls}}
    HTTPRoute web: {spec: {parentRefs: [{name: edge, namespace: infra, sectionName: https}]}}

- case: A redirect with no hostname gives way to the application's route.
  run: [explain shop.test]
  with: {HTTPRoute redirect: {spec: {hostnames: null, rules: &redirect [{filters: [{requestRedirect: {scheme: https}}]}]}}}

- case: One that is older and lists the hostname does not.
  run: [explain shop.test]
  with: {HTTPRoute redirect: {metadata: {namespace: infra, creationTimestamp: 2020-01-01T00:00:00Z}, spec: {rules: *redirect}}}

- case: It is on the HTTP listener, from a namespace that the HTTPS listener does not admit.
  run: [explain shop.test]
  with: {HTTPRoute web: {metadata: {namespace: canary}, spec: {parentRefs: [{name: edge, namespace: infra, sectionName: http}]}}}

- case: It names another Gateway.
  run: [explain shop.test]
  with: {HTTPRoute web: {spec: {parentRefs: [{name: internal, namespace: infra}]}}}

- case: A redirect to another hostname is no route to an application.
  run: [explain shop.test]
  with: {HTTPRoute web: {spec: {rules: [{filters: [{type: RequestRedirect, requestRedirect: {hostname: other.test}}]}]}}}

- case: A passthrough listener has a TLSRoute.
  run: [explain db.test, list]
  with:
    Certificate web: null
    Gateway edge: &passthrough
      spec: {listeners: [{name: db, port: 443, protocol: TLS, hostname: db.test, tls: {mode: Passthrough}}]}
      status: {listeners: [{name: db, conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}]}
    TLSRoute db:
      apiVersion: gateway.networking.k8s.io/v1alpha2
      metadata: {namespace: infra, creationTimestamp: 2025-01-01T00:00:00Z}
      spec: {parentRefs: [{name: edge}], hostnames: [db.test], rules: [{backendRefs: [{name: db, port: 5432}]}]}

- case: A passthrough listener has none.
  run: [explain db.test]
  with: {Certificate web: null, Gateway edge: *passthrough}
