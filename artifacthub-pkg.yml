# From `kwctl scaffold artifacthub`. The image is a placeholder: see docs/install.md.
version: 0.1.0
name: gateway-cert-policy
displayName: Gateway listeners from Certificates
createdAt: 2026-12-25T10:44:48Z
description: Gives a Gateway its HTTPS listeners from annotated cert-manager Certificates
license: Apache-2.0
containersImages:
- name: policy
  image: registry.example.com/gateway-cert-policy:v0.1.0
keywords:
- gateway api
- cert-manager
- tls
- listeners
install: |
  The policy can be obtained using [kwctl](https://docs.kubewarden.io/howtos/install-kwctl):
  ```console
  kwctl pull registry.example.com/gateway-cert-policy:v0.1.0
  ```
  Then, generate the policy manifest and tune it to your liking. For example:
  ```console
  kwctl scaffold manifest -t ClusterAdmissionPolicy registry://registry.example.com/gateway-cert-policy:v0.1.0
  ```
provider:
  name: kubewarden
recommendations:
- url: https://artifacthub.io/packages/helm/kubewarden/kubewarden-controller
annotations:
  kubewarden/contextAwareResources: |
    - apiVersion: cert-manager.io/v1
      kind: Certificate
    - apiVersion: gateway.networking.k8s.io/v1beta1
      kind: ReferenceGrant
  kubewarden/mutation: 'true'
  kubewarden/resources: Gateway
  kubewarden/rules: |
    - apiGroups:
      - gateway.networking.k8s.io
      apiVersions:
      - v1
      - v1beta1
      resources:
      - gateways
      operations:
      - CREATE
      - UPDATE
