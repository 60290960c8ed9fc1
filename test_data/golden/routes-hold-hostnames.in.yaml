# shop and blog route their hostnames under the owner's wildcard, whose Secret is in a third namespace.
- settings: {allowedNamespaces: ["*=*.example.com"], protectRoutes: false}
  grants: {shop/all: {}, blog/all: {}}
  gateway:
    spec:
      listeners:
        - name: https
          hostname: "*.example.com"
          port: 443
          protocol: HTTPS
          tls: {certificateRefs: [{namespace: certs, name: wild-tls}]}
          allowedRoutes: {namespaces: {from: All}}
  objects:
    HTTPRoute shop/web:
      spec: {hostnames: [shop.example.com], parentRefs: &https [{namespace: infra, name: edge, sectionName: https}]}
    GRPCRoute blog/api: {spec: {hostnames: [api.example.com]}}
    # A plain redirect to HTTPS and a challenge hold nothing. The route with no hostnames is not the last.
    HTTPRoute shop/redirect: {spec: {hostnames: [free.example.com], rules: [{filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}]}}
    HTTPRoute shop/any: {}
    HTTPRoute blog/any: {}
    HTTPRoute shop/solver:
      metadata: {labels: {acme.cert-manager.io/http01-solver: "true"}}
      spec: {hostnames: [free.example.com]}
- certificates:
    blog/web: {spec: {dnsNames: [shop.example.com, free.example.com]}}
    shop/api: {spec: {dnsNames: [api.example.com]}}
# A namespace's own claim waits while its route names another listener. So does the owner's.
- certificates:
    blog/web: null
    shop/api: null
    shop/web: {spec: {dnsNames: [shop.example.com]}}
    infra/api: {spec: {dnsNames: [api.example.com]}}
# If the routes cannot be listed, only the claims that may affect them wait.
- failing: {HTTPRoute: down}
  certificates: {infra/api: null, infra/app: {spec: {dnsNames: [app.io]}}}
# The route would follow now, but not to a Secret that is missing.
- failing: {HTTPRoute: null}
  objects: {HTTPRoute shop/web: {spec: {parentRefs: [{namespace: infra, name: edge}]}}}
  certificates: {shop/web: {status: {conditions: [{type: Ready, status: "False"}]}}}
# Nor to one that the Gateway may not read.
- certificates: {shop/web: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}}
  grants: {shop/all: null}
- grants: {shop/all: {}}
# A later route takes nothing from a listener.
- objects: {HTTPRoute blog/late: {spec: {hostnames: [shop.example.com], parentRefs: *https}}}
# The owner may give up another namespace's route, and a typo does not.
- certificates:
    infra/api:
      metadata: {annotations: {gateway-cert-operator.io/detach-routes: sure}}
      spec: {dnsNames: [api.example.com]}
- certificates: {infra/api: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: "true"}}}}
# With no permission to list routes, a claim goes ahead, and the writer is told.
- failing: {HTTPRoute: Policy has not been granted access to Kubernetes gateway.networking.k8s.io/v1/HTTPRoute resources.}
  certificates: {shop/more: {spec: {dnsNames: [more.example.com]}}}
