- settings: {tlsOptions: {example.com/min-version: "1.3"}, protectRoutes: false}
  certificates: {infra/app: {spec: {dnsNames: [app.io], ipAddresses: [10.0.0.1]}}}
# The annotation replaces the whole map. The shared listener has no hostname, and so serves an address too.
- gateway:
    metadata:
      annotations:
        gateway-cert-operator.io/tls-options: '{"example.com/alpn": "h2,http/1.1"}'
        gateway-cert-operator.io/layout: shared
- gateway: {metadata: {annotations: {gateway-cert-operator.io/tls-options: "{}"}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/tls-options: "min-version=1.3"}}}
