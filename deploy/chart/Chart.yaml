apiVersion: v2
name: gateway-cert-policy
description: Gives a Gateway its HTTPS listeners from annotated cert-manager Certificates
type: application
# The first with ValidatingAdmissionPolicies.
kubeVersion: ">=1.30.0-0"
version: 0.1.0
appVersion: 0.1.0
keywords: [gateway api, cert-manager, kubewarden, tls]
annotations:
  artifacthub.io/category: networking
  artifacthub.io/license: Apache-2.0
