- write: 1
  listeners:
    - https
- write: 2
- write: 3
  warnings:
    - 'HostnameTaken: Certificate blog/web gets no listener for example.com: Certificate infra/wild has it. Remove the name from one of the two.'
- write: 4
  listeners:
    - https
    - auto-wild-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: next-tls}], mode: Terminate}}
  warnings:
    - 'ShadowsListener: Certificate infra/wild has a listener for example.com, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
    - 'RoutesWouldDetach: Certificate infra/wild gets no listener for *.example.com: HTTPRoute shop/web would detach. Give it one more parentRef, with sectionName: auto-wild-wildcard-example-com.'
