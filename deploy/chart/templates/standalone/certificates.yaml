{{- if has "standalone" (include "gateway-cert.hosts" . | fromJsonArray) }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: gateway-cert-self-signed
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: gateway-cert-ca
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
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
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  ca: {secretName: gateway-cert-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: gateway-cert-server
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gateway-cert.labels" . | nindent 4 }}
spec:
  dnsNames: [gateway-cert-server.{{ .Release.Namespace }}.svc]
  secretName: gateway-cert-server
  duration: 43800h
  privateKey: {algorithm: ECDSA, encoding: PKCS8, rotationPolicy: Always}
  issuerRef: {name: gateway-cert-ca}
{{- end }}
