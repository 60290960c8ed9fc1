apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: gateway-cert-self-signed
  namespace: gateway-cert-system
spec:
  selfSigned: {}
---
# The webhooks trust this, whose key stays. So a Pod that still has an older serving certificate goes on answering.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: gateway-cert-ca
  namespace: gateway-cert-system
spec:
  isCA: true
  commonName: gateway-cert-ca
  secretName: gateway-cert-ca
  duration: 87600h
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: gateway-cert-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: gateway-cert-ca
  namespace: gateway-cert-system
spec:
  ca: {secretName: gateway-cert-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: gateway-cert-server
  namespace: gateway-cert-system
spec:
  dnsNames: [gateway-cert-server.gateway-cert-system.svc]
  secretName: gateway-cert-server
  # It must outlast a Pod: policy-server notices only the first time that the kubelet replaces the files.
  duration: 43800h
  privateKey: {algorithm: ECDSA, encoding: PKCS8, rotationPolicy: Always}
  issuerRef: {name: gateway-cert-ca}
