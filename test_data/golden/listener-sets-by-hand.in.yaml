# Anyone's ListenerSet holds its hostnames, even against the Gateway's namespace: a data plane may serve neither of two.
- settings: {allowedNamespaces: [shop, blog]}
  grants: {shop/all: {}, blog/all: {}}
  gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
  objects:
    ListenerSet blog/own:
      spec:
        listeners:
          - {name: a, hostname: a.io, port: 443, protocol: HTTPS}
          - {name: b, hostname: b.io, port: 443, protocol: HTTPS}
          - {name: c, hostname: c.io, port: 8443, protocol: HTTPS}
          - {name: wild, hostname: "*.blog.io", port: 443, protocol: HTTPS}
  certificates:
    shop/web: {spec: {dnsNames: [a.io, c.io, x.blog.io]}}
    infra/app: {spec: {dnsNames: [b.io]}}
# One that the Gateway does not admit holds nothing.
- gateway: {spec: {allowedListeners: {namespaces: {from: Same}}}}
# One that is admitted again does not outrank history.
- gateway: {spec: {allowedListeners: {namespaces: {from: All}}}}
# With our label on it, it keeps what the data plane serves anyway. It gives no consent.
- gateway: {spec: {listeners: [{name: wild, hostname: "*.bank.io", port: 443, protocol: HTTPS}]}}
  certificates:
    blog/forged: {metadata: {annotations: {gateway-cert-operator.io/layout: listener-set}}, spec: {dnsNames: [pay.bank.io]}}
    evil/forged: {metadata: {annotations: {gateway-cert-operator.io/layout: listener-set}}, spec: {dnsNames: [evil.io]}}
  objects:
    ListenerSet blog/forged:
      metadata:
        labels: &ours {app.kubernetes.io/managed-by: gateway-cert}
        annotations: {gateway-cert-operator.io/for-gateway: infra/edge, gateway-cert-operator.io/for-certificate: blog/forged}
      spec: {listeners: [{name: a, hostname: pay.bank.io, port: 443, protocol: HTTPS, tls: &tls {certificateRefs: [{name: forged-tls}]}}]}
    ListenerSet evil/forged:
      metadata:
        labels: *ours
        annotations: {gateway-cert-operator.io/for-gateway: infra/edge, gateway-cert-operator.io/for-certificate: evil/forged}
      spec: {listeners: [{name: a, hostname: evil.io, port: 443, protocol: HTTPS, tls: *tls}]}
# Nor does it earn a place on the Gateway.
- certificates: {blog/forged: {metadata: {annotations: {gateway-cert-operator.io/layout: null}}}}
# A cluster without the CRD has none.
- failing: {ListenerSet: Cannot find resource gateway.networking.k8s.io/v1/ListenerSet}
  certificates: {blog/forged: null, evil/forged: null, shop/new: {spec: {dnsNames: [new.io]}}}
