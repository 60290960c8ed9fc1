# In the Gateway's namespace, a Certificate may claim any hostname.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: app
  namespace: infra
  annotations:
    gateway-cert-operator.io/gateway-name: edge
spec:
  secretName: app-tls
  dnsNames: [app.example.com]
  issuerRef: {kind: ClusterIssuer, name: ca}
---
# A tenant gets the hostnames that the Gateway allows it, and no others.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: web
  namespace: shop
  annotations:
    gateway-cert-operator.io/gateway-name: infra/edge
spec:
  secretName: web-tls
  dnsNames:
    - www.shop.example.com
    - bank.example.com
  issuerRef: {kind: ClusterIssuer, name: ca}
---
apiVersion: gateway.networking.k8s.io/v1beta1
kind: ReferenceGrant
metadata:
  name: edge-reads-web-tls
  namespace: shop
spec:
  from: [{group: gateway.networking.k8s.io, kind: Gateway, namespace: infra}]
  to: [{group: "", kind: Secret, name: web-tls}]
