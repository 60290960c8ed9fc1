apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: edge
  namespace: infra
  annotations:
    gateway-cert-operator.io/allowed-namespaces: "shop=*.shop.test, blog=*.blog.test"
    gateway-cert-operator.io/allowed-issuers: ClusterIssuer/acme
spec:
  gatewayClassName: main
  listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: docs, port: 443, protocol: HTTPS, hostname: docs.test, tls: {certificateRefs: [{name: docs-tls}]}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web, namespace: shop, annotations: {gateway-cert-operator.io/gateway-name: infra/edge}}
spec: {secretName: web-tls, dnsNames: [www.shop.test]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: site, namespace: shop}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: ["www.shop.test"]
  rules: [{backendRefs: [{name: app, port: 80}]}]
---
# Another team's standing mistake.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: typo, namespace: blog, annotations: {gateway-cert-operator.io/gateway-name: infra/edge}}
spec: {secretName: typo-tls, dnsNames: [www.glob.test]}
