- write: 1
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: Same}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
  warnings:
    - 'UnsupportedField: allowedRoutes lists namespaces, which needs a Selector, so Same is used. On this implementation, set it to All or Same.'
- write: 2
  listeners:
    - named
    - pass
    - l4
    - no-group
    - auto-https
  warnings:
    - 'UnsupportedField: listener named has a hostname, which BIG-IP Next does not support. Remove that.'
    - 'UnsupportedField: listener named has allowedRoutes from a Selector, which BIG-IP Next does not support. Remove that.'
    - 'UnsupportedField: listener pass has a certificateRefs kind other than Secret, which BIG-IP Next does not support. Remove that.'
    - 'UnsupportedProtocol: listener pass has protocol TLS. On BIG-IP Next, use TCP, UDP, HTTP or HTTPS.'
    - 'InvalidRouteKinds: listener no-group allows a kind of route that BIG-IP Next lacks. Use HTTPRoute, GRPCRoute, or L4Route with the group gateway.k8s.f5net.com.'
    - 'UnsupportedField: BIG-IP Next does not support spec.allowedListeners. Remove it.'
    - 'UnsupportedField: BIG-IP Next does not support spec.tls.backend. Remove it.'
- write: 3
  listeners:
    - named
    - auto-https
  warnings:
    - 'UnsupportedField: listener named has a hostname, which BIG-IP Next does not support. Remove that.'
    - 'ParametersNotFound: there is no F5BnkGateway pool. Create it, or correct spec.infrastructure.parametersRef.'
- write: 4
  rejected:
    - 'UnsupportedField: listener second has a hostname, which BIG-IP Next does not support. Remove that.'
- write: 5
  rejected:
    - 'RecreateRequired: BIG-IP Next cannot turn a dynamic address static. Delete the Gateway and create it again.'
- write: 6
  listeners:
    - http
    - auto-https
  warnings:
    - 'RecreateRequired: BIG-IP Next cannot turn a dynamic address static. Delete the Gateway and create it again.'
    - 'AddressNotUsable: 10.0.0.10 is in no range of F5BnkGateway a/pool. Use an address from its defaultListenerNetworks.'
    - 'AddressNotUsable: 2001:db8::A is in no range of F5BnkGateway a/pool. Use an address from its defaultListenerNetworks.'
- write: 7
  warnings:
    - 'AddressNotUsable: 10.0.0.9 is in no range of F5BnkGateway infra/pool. Use an address from its defaultListenerNetworks.'
    - 'AddressNotUsable: 10.0.0.10 is in no range of F5BnkGateway infra/pool. Use an address from its defaultListenerNetworks.'
- write: 8
- write: 9
  warnings:
    - 'LookupFailed: F5BnkGateways could not be listed, so a check was skipped. Fix the cause: down'
- write: 10
  warnings:
    - 'ParametersNotFound: there is no F5BnkGateway pool. Create it, or correct spec.infrastructure.parametersRef.'
