# The options give shop's listener its guards: a TLS option, and a port that asks for client certificates.
- settings: {allowedNamespaces: [shop]}
  grants: {shop/all: {}}
  certificates: {shop/web: {spec: {dnsNames: [shop.io]}}}
  gateway:
    metadata: {annotations: {gateway-cert-operator.io/tls-options: '{"example.com/mode": "mutual"}', gateway-cert-operator.io/port: "8443"}}
    spec: {tls: {frontend: {perPort: [{port: 8443, tls: {validation: {caCertificateRefs: [{name: ca}]}}}]}}}
# A manifest that has lost either annotation is rejected.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/tls-options: null}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/port: null}}}
# Another value is no slip.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/tls-options: '{"example.com/mode": "strict"}'}}}
# The same holds for the shared listener.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/layout: shared}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/tls-options: null}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/tls-options: null, gateway-cert-operator.io/detach-policies: shop.io}}}
