- settings: {allowedNamespaces: [shop, blog]}
  grants: {shop/all: {}, blog/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [shop.io]}}}
# Without allowedListeners, what is served stays and nothing is added.
- certificates: {shop/web: {metadata: {annotations: {gateway-cert-operator.io/layout: Listener-Set}}, spec: {dnsNames: [shop.io, new.io]}}}
# A Selector is matched against the Namespace's labels.
- gateway: {spec: {allowedListeners: {namespaces: {from: Selector, selector: {matchLabels: {sets: "yes"}}}}}}
  objects: {Namespace shop: {metadata: {labels: {sets: "no"}}}}
# It is admitted now, and the served hostname stays on the Gateway.
- objects: {Namespace shop: {metadata: {labels: {sets: "yes"}}}}
# It is stored in both places, and a failed list takes it from neither.
- failing: {ListenerSet: down}
  objects:
    ListenerSet shop/auto-web-edge:
      metadata:
        creationTimestamp: "2025-01-01T00:00:00Z"
        labels: {app.kubernetes.io/managed-by: gateway-cert}
        annotations: {gateway-cert-operator.io/for-gateway: infra/edge, gateway-cert-operator.io/for-certificate: shop/web}
      spec: {listeners: [{name: auto-web-shop-io, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: web-tls}]}}]}
- failing: {ListenerSet: null, Namespace: down}
# Nor does it leave the Gateway while an older ListenerSet would get it.
- failing: {Namespace: null}
  gateway: {spec: {allowedListeners: {namespaces: {from: All, selector: null}}}}
  objects:
    ListenerSet blog/squat:
      metadata: {creationTimestamp: "2020-01-01T00:00:00Z"}
      spec: {listeners: [{name: mine, hostname: shop.io, port: 443, protocol: HTTPS}]}
# Nor if it is the Gateway's only listener.
- objects: {ListenerSet blog/squat: null}
  gateway: {spec: {listeners: []}}
# Once there is another listener it leaves, whatever wildcard that has.
- gateway: {spec: {listeners: [{name: wild, hostname: "*.io", port: 443, protocol: HTTPS}]}}
  certificates: {shop/web: {spec: {dnsNames: [shop.io]}}}
- gateway: {spec: {listeners: [{name: http, port: 80, protocol: HTTP}]}}
# The ListenerSet holds it against another tenant, even one that writes a ListenerSet of its own.
- certificates: {blog/rival: {metadata: {creationTimestamp: "2020-01-01T00:00:00Z"}, spec: {dnsNames: [shop.io]}}}
  objects: {ListenerSet blog/later: {spec: {listeners: [{name: mine, hostname: shop.io, port: 443, protocol: HTTPS}]}}}
- certificates: {blog/rival: null, shop/web: {metadata: {annotations: {gateway-cert-operator.io/layout: shared}}}}
