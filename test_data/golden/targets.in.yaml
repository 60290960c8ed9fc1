# Only the Certificates named yes-* name infra/edge.
- settings: {allowedNamespaces: ["*"]}
  grants: {shop/all: {}}
  certificates:
    infra/yes-list:
      metadata: {annotations: {gateway-cert-operator.io/gateway-name: " a/b/c, other/edge ,Edge,INFRA / EDGE,", gateway-cert-operator.io/gateway-namespace: ""}}
      spec: {dnsNames: [a.io]}
    shop/yes-namespace:
      metadata: {annotations: {gateway-cert-operator.io/gateway-name: edge, gateway-cert-operator.io/gateway-namespace: infra}}
      spec: {dnsNames: [b.io]}
    shop/no-own-namespace:
      metadata: {annotations: {gateway-cert-operator.io/gateway-name: edge}}
      spec: {dnsNames: [c.io]}
    infra/no-entry-wins:
      metadata: {annotations: {gateway-cert-operator.io/gateway-name: other/edge, gateway-cert-operator.io/gateway-namespace: infra}}
      spec: {dnsNames: [d.io]}
    infra/no-prefix:
      metadata: {annotations: {gateway-cert-operator.io/gateway-name: edge-2}}
      spec: {dnsNames: [e.io]}
    infra/no-annotation:
      metadata: {annotations: null}
      spec: {dnsNames: [f.io]}
