- settings: {allowedNamespaces: ["shop=*"], checks: deny, enforceHostnames: false, protectRoutes: false}
  grants: {shop/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [shop.example.com]}}}
  gateway:
    spec:
      allowedListeners: {namespaces: {from: All}}
      listeners:
        - {name: http, port: 80, protocol: HTTP}
        - {name: https, hostname: "*.example.com", port: 443, protocol: HTTPS, allowedRoutes: {namespaces: {from: All}}}
  objects:
    Service shop/web: {}
    Service blog/web: {}
    ListenerSet shop/more: {spec: {listeners: [{name: api, hostname: api.example.com, port: 443, protocol: HTTPS}]}}
- admit: HTTPRoute infra/redirect
  objects: {HTTPRoute infra/redirect: {spec: {rules: [{filters: &redirect [{requestRedirect: {scheme: https}}]}]}}}
# It is sent to no listener on which it would loop.
- admit: HTTPRoute infra/redirect
  objects: {HTTPRoute infra/redirect: {spec: {parentRefs: [{name: edge, sectionName: web}]}}}
# None of these comes back to the same rule.
- admit: HTTPRoute infra/elsewhere
  objects:
    HTTPRoute infra/elsewhere:
      spec:
        hostnames: [www.example.com]
        rules:
          - filters: [{requestRedirect: {scheme: https, hostname: example.com}}]
          - filters: [{requestRedirect: {scheme: https, port: 9443}}]
          - filters: [{requestRedirect: {scheme: https, path: {type: ReplaceFullPath, replaceFullPath: /new}}}]
          - {filters: *redirect, matches: [{headers: [{name: X-Forwarded-Proto, value: http}]}]}
- admit: HTTPRoute infra/elsewhere
  objects: {HTTPRoute infra/elsewhere: {spec: {rules: [{filters: [{requestRedirect: {scheme: https, hostname: www.example.com, port: 443}}]}]}}}
- admit: HTTPRoute blog/web
  objects: {HTTPRoute blog/web: {spec: {hostnames: [shop.example.com, api.example.com, blog.example.com]}}}
- admit: HTTPRoute shop/solver
  objects:
    HTTPRoute shop/solver:
      metadata: {labels: {acme.cert-manager.io/http01-solver: "true"}}
      spec: {hostnames: [shop.example.com], parentRefs: [{namespace: infra, name: edge, sectionName: http}]}
# One Gateway that reaches a challenge is enough.
- admit: HTTPRoute shop/solver
  objects:
    Gateway shop/own: {}
    HTTPRoute shop/solver: {spec: {parentRefs: [{namespace: infra, name: edge}, {name: own}]}}
- gateway: {spec: {listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]}}
- admit: HTTPRoute shop/solver
  objects: {HTTPRoute shop/solver: {spec: {parentRefs: [{namespace: infra, name: edge, port: 443}]}}}
