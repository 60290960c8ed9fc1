- write: 1
  listeners:
    - http
- write: 2
- write: 3
  rejected:
    - 'GatewaysExist: GatewayClass main is used by infra/edge. Delete those Gateways first, or change their class.'
- write: 4
  warnings:
    - 'GatewaysExist: GatewayClass main is used by a/1, a/2, a/3, a/4, a/5 and 2 more. Delete those Gateways first, or change their class.'
- write: 5
  warnings:
    - 'PurposeNotAllowed: the extension envoy-gateway is only for Shoots whose spec.purpose is evaluation. Change the purpose, or disable the extension.'
- write: 6
  warnings:
    - 'PurposeNotAllowed: the extension envoy-gateway is only for Shoots whose spec.purpose is evaluation. Change the purpose, or disable the extension.'
- write: 7
- write: 8
  rejected:
    - 'PurposeNotAllowed: the extension envoy-gateway is only for Shoots whose spec.purpose is evaluation. Change the purpose, or disable the extension.'
- write: 9
- write: 10
  rejected:
    - 'InvalidSettings: allowedNamespaces has "shop=a_b". Use NAMESPACE or NAMESPACE=HOSTNAME, such as shop or *=*.{namespace}.example.com.'
- write: 11
  rejected:
    - 'InvalidSettings: only has "check". Use no value, since the extension sets it for each policy.'
- write: 12
- write: 13
- write: 14
