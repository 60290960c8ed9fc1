# An export. blog wrote all but its own route while a neighbour's hostname only warned.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra, uid: "Gateway-infra-edge", resourceVersion: "1", creationTimestamp: "2025-01-01T00:00:00Z", annotations: {gateway-cert-operator.io/allowed-namespaces: "*=*.{namespace}.apps.test"}}
spec:
  gatewayClassName: main
  allowedListeners: {namespaces: {from: All}}
  listeners: [{name: https, hostname: "*.apps.test", port: 443, protocol: HTTPS, allowedRoutes: {namespaces: {from: All}}}]
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, uid: "Namespace--shop", resourceVersion: "1", creationTimestamp: "2025-01-01T00:00:00Z"}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web, namespace: shop, uid: "HTTPRoute-shop-web", resourceVersion: "1", creationTimestamp: "2025-01-01T00:00:00Z"}
spec: {parentRefs: [{namespace: infra, name: edge}], hostnames: [shop.apps.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web, namespace: blog, uid: "HTTPRoute-blog-web", resourceVersion: "1", creationTimestamp: "2025-01-01T00:00:00Z"}
spec: {parentRefs: [{namespace: infra, name: edge}], hostnames: [blog.apps.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: login, namespace: blog, uid: "HTTPRoute-blog-login", resourceVersion: "1", creationTimestamp: "2026-01-01T00:00:00Z"}
spec: {parentRefs: [{namespace: infra, name: edge}], hostnames: [shop.apps.test], rules: [{backendRefs: [{name: web, port: 80}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: pay, namespace: blog, uid: "ListenerSet-blog-pay", resourceVersion: "1", creationTimestamp: "2025-01-01T00:00:00Z"}
spec: {parentRef: {namespace: infra, name: edge}, listeners: [{name: pay, hostname: pay.shop.apps.test, port: 443, protocol: HTTPS}]}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web, namespace: blog, uid: "Certificate-blog-web", resourceVersion: "1", creationTimestamp: "2025-01-01T00:00:00Z", annotations: {gateway-cert-operator.io/gateway-name: infra/edge}}
spec: {secretName: web-tls, dnsNames: [shop.apps.test]}
