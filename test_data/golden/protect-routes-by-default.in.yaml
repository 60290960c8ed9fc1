- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: "*=*.{namespace}.apps.io", gateway-cert-operator.io/allowed-namespace-selector: tenant=true}}}
  grants: {shop/all: {}, blog/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [www.shop.apps.io]}}, blog/web: {spec: {dnsNames: [www.blog.apps.io]}}}
  objects:
    Namespace shop: &tenant {metadata: {labels: {tenant: "true"}}}
    Namespace blog: *tenant
    Namespace wiki: *tenant
    HTTPRoute shop/web: {spec: {hostnames: [www.shop.apps.io]}}
    HTTPRoute blog/web: {spec: {hostnames: [www.blog.apps.io]}}
# Lost consent is rejected, even beside `protect-routes: false`, and a list confirms only what it names.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: null}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: null, gateway-cert-operator.io/protect-routes: "false"}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: null, gateway-cert-operator.io/detach-routes: shop}}}
# `true` that was there before confirms nothing.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: "true"}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: null}}}
# Nor does a list that fails let the loss through.
- {failing: {Certificate: down}, gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: wiki}}}}
- {failing: {Certificate: null, HTTPRoute: down}, gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: wiki}}}}
# The same guard holds for a Namespace's labels.
- {failing: {HTTPRoute: null}, admit: Namespace shop, objects: {Namespace shop: {metadata: {labels: {tenant: null}}}}}
- {admit: Namespace wiki, objects: {Namespace wiki: {metadata: {labels: {tenant: null}}}}}
- {admit: Namespace shop, objects: {Namespace shop: {metadata: {labels: {team: a}}}}}
- {admit: Namespace blog, objects: {Namespace blog: {metadata: {labels: {tenant: null}, annotations: {gateway-cert-operator.io/detach-routes: "true"}}}}}
# And for the settings of the policy that mutates.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: null}}}
  objects: {ClusterAdmissionPolicy main: {spec: {mutating: true, settings: {gracePeriodSeconds: 60}}}, ClusterAdmissionPolicy checks: {spec: {mutating: false, settings: {}}}}
- {admit: ClusterAdmissionPolicy main, objects: {ClusterAdmissionPolicy main: {spec: {settings: {certificateSelector: public}}}}}
- {admit: ClusterAdmissionPolicy checks, objects: {ClusterAdmissionPolicy checks: {spec: {settings: {certificateSelector: public}}}}}
- admit: ClusterAdmissionPolicy main
  objects: {ClusterAdmissionPolicy main: {metadata: {annotations: {gateway-cert-operator.io/detach-routes: shop}}, spec: {settings: {certificateSelector: public}}}}
# The route would attach to the wildcard, whose certificate does not cover the name.
- gateway: {spec: {listeners: [{name: https, hostname: "*.apps.io", port: 443, protocol: HTTPS, allowedRoutes: {namespaces: {from: All}}}]}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: null}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: null, gateway-cert-operator.io/detach-routes: "shop, wiki"}}}
# A guard is no more lost by a slip than a route is.
- certificates: {infra/wild: {spec: {dnsNames: ["*.io"]}}}
  gateway:
    spec:
      listeners: [{name: mutual, hostname: "*.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: wild-tls}], options: {example.com/mode: mutual}}}]
  objects: {HTTPRoute shop/web: null, HTTPRoute blog/web: null}
- gateway: {spec: {listeners: [&http {name: http, port: 80, protocol: HTTP}]}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/detach-policies: "*.io"}}, spec: {listeners: [*http]}}
