- write: 1
  listeners:
    - pass
  warnings:
    - 'HostnameTaken: Certificate blog/web gets no listener for vault.example.com: TLSRoute vault/api serves vault.example.com. Use another hostname, or have it removed there.'
- write: 2
  warnings:
    - 'RoutesWouldDetach: Certificate vault/web gets no listener for vault.example.com: TLSRoute vault/api would detach. No HTTPS listener takes that kind, so remove the name from one of the two.'
- write: 3
  listeners:
    - pass
    - auto-web-vault-example-com: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, vault]}]}}}, hostname: vault.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: vault}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate vault/web has a listener for vault.example.com, but it takes that traffic from TLS listener pass. Give the hostname an HTTPRoute, or remove it from dnsNames.'
