# shop's hostname is behind a SecurityPolicy on the owner's wildcard listener.
- settings: {allowedNamespaces: ["*=*.example.com"], profile: envoy-gateway}
  grants: {shop/all: {}}
  gateway:
    spec:
      allowedListeners: {namespaces: {from: All}}
      listeners:
        - &https
          name: https
          hostname: "*.example.com"
          port: 443
          protocol: HTTPS
          tls: {certificateRefs: [{name: wild-tls}]}
          allowedRoutes: {namespaces: {from: All}}
  certificates: {shop/web: {spec: {dnsNames: [shop.example.com]}}}
  objects:
    SecurityPolicy infra/vpn:
      spec: {targetRef: &on-https {group: gateway.networking.k8s.io, kind: Gateway, name: edge, sectionName: https}}
    HTTPRoute shop/web:
      spec: {hostnames: [shop.example.com], parentRefs: [{namespace: infra, name: edge, sectionName: https}]}
# The tenant cannot waive it, and a ListenerSet is no way around it.
- certificates: {shop/web: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: "true", gateway-cert-operator.io/layout: listener-set}}}}
# If a kind cannot be listed, the claim waits.
- certificates: {shop/web: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: null, gateway-cert-operator.io/layout: null}}}}
  failing: {ClientTrafficPolicy: down}
# Only once the policy names the new listener too is the route's author told to attach it there.
- failing: {ClientTrafficPolicy: null}
  objects:
    SecurityPolicy infra/vpn:
      spec: {targetRef: null, targetRefs: [*on-https, &on-own {<<: *on-https, sectionName: auto-web-shop-example-com}]}
- objects: {HTTPRoute shop/web: {spec: {parentRefs: [{namespace: infra, name: edge, port: 443}]}}}
# A stored listener stays, and the owner is told what it lacks.
- objects: {SecurityPolicy infra/vpn: {spec: {targetRefs: [*on-https]}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/detach-policies: "blog.example.com, Shop.Example.com."}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/detach-policies: "true!"}}}
# A hostname that moves keeps the guards of its managed listener too.
- gateway:
    metadata: {annotations: {gateway-cert-operator.io/detach-policies: null, gateway-cert-operator.io/layout: shared}}
    spec: {listeners: [{name: http, port: 80, protocol: HTTP}]}
  objects: {SecurityPolicy infra/vpn: {spec: {targetRefs: [*on-own]}}}
# Client validation on another port counts for a hostname that has no listener on the managed one.
- gateway:
    metadata: {annotations: {gateway-cert-operator.io/layout: null}}
    spec:
      listeners: [{<<: *https, name: partners, port: 8443}]
      tls: {frontend: {default: {}, perPort: [{port: 8443, tls: {validation: {caCertificateRefs: [{kind: ConfigMap, name: partners}]}}}]}}
  certificates: {shop/web: {spec: {dnsNames: [shop.example.com, b2b.example.com]}}}
# With no permission to list a kind, the plan goes on without it and says so.
- gateway: {spec: {tls: null}}
  failing: {SecurityPolicy: Policy has not been granted access to Kubernetes gateway.envoyproxy.io/v1alpha1/SecurityPolicy resources.}
# Under enforceHostnames, a ListenerSet of the tenant's own is no way around a guard either.
- failing: {SecurityPolicy: null}
  settings: {enforceHostnames: true}
  gateway: {spec: {listeners: [*https]}}
  objects: {SecurityPolicy infra/vpn: {spec: {targetRefs: [*on-https]}}}
  certificates: {shop/web: null}
- admit: ListenerSet shop/own
  objects: {ListenerSet shop/own: {spec: {listeners: [{name: own, hostname: shop.example.com, port: 443, protocol: HTTPS}]}}}
