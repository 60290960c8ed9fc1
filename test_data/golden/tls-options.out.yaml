- write: 1
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate, options: {example.com/min-version: "1.3"}}}
  warnings:
    - 'IPAddressesIgnored: Certificate infra/app has ipAddresses, which only a listener with no hostname can serve. Give its Secret to a manual one, or use the layout shared.'
- write: 2
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate, options: {example.com/alpn: "h2,http/1.1"}}}
  warnings:
    - 'ListenerRemoved: listener auto-app-app-io for app.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
    - 'PolicyWouldDetach: this write moves app.io to another listener, and the TLS option example.com/min-version guards it only on listener auto-app-app-io. The Gateway''s owner can set that in gateway-cert-operator.io/tls-options.'
- write: 3
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'PolicyWouldDetach: this write takes the TLS option example.com/alpn from app.io. The Gateway''s owner can set that in gateway-cert-operator.io/tls-options.'
- write: 4
  rejected:
    - 'InvalidAnnotation: gateway-cert-operator.io/tls-options has "min-version=1.3". Use a JSON object such as {"example.com/key": "value"}.'
