- write: 1
  listeners:
    - https
- write: 2
  warnings:
    - 'RoutesWouldDetach: Certificate infra/wild gets no listener for *.example.com: HTTPRoute infra/web serves a.eu.example.com, and a certificate''s * covers one label. Add that name to dnsNames.'
- write: 3
  listeners:
    - https
    - auto-wild-a-eu-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.eu.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: wild-tls}], mode: Terminate}}
    - auto-wild-wildcard-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: "*.example.com", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: wild-tls}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate infra/wild has a listener for *.example.com, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
    - 'ShadowsListener: Certificate infra/wild has a listener for a.eu.example.com, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
