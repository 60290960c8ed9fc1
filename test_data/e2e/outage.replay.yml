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
    type: Error
    message: connection refused
