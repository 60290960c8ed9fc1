- type: Exchange
  request: |
    !KubernetesListResourceAll
    api_version: cert-manager.io/v1
    kind: Certificate
    field_masks:
      - spec.dnsNames
      - spec.ipAddresses
      - spec.secretName
      - status.conditions.observedGeneration
      - status.conditions.status
      - status.conditions.type
  response:
    type: Success
    payload: |
      {"items": [{
        "metadata": {
          "name": "web", "namespace": "shop", "creationTimestamp": "2025-01-01T00:00:00Z",
          "annotations": {"gateway-cert-operator.io/gateway-name": "infra/edge"}
        },
        "spec": {"dnsNames": ["shop.example.com"], "secretName": "web-tls"}
      }]}
- type: Exchange
  request: |
    !KubernetesListResourceAll
    api_version: gateway.networking.k8s.io/v1
    kind: GatewayClass
    field_masks: [spec.controllerName, spec.parametersRef, status.supportedFeatures]
  response:
    type: Success
    payload: '{"items": []}'
- type: Exchange
  request: |
    !KubernetesListResourceAll
    api_version: gateway.networking.k8s.io/v1beta1
    kind: ReferenceGrant
    field_masks: [spec.from, spec.to]
  response:
    type: Success
    payload: '{"items": []}'
