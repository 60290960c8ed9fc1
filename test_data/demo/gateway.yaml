apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: edge
  namespace: infra
  annotations:
    gateway-cert-operator.io/allowed-namespaces: shop=*.shop.example.com
spec:
  gatewayClassName: main
  listeners:
    - name: http
      port: 80
      protocol: HTTP
