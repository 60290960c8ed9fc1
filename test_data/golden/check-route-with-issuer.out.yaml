- write: 1
  listeners:
    - http
- write: 2
- write: 3
  warnings:
    - 'HostnameNotAllowed: HTTPRoute shop/web gets no Certificate for bank.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 4
  warnings:
    - 'InvalidAnnotation: HTTPRoute shop/web has cert-manager.io/alt-names, which is not passed on. Remove it, or write the Certificate yourself.'
    - 'InvalidAnnotation: HTTPRoute shop/web gains and changes no Certificate while cert-manager.io/duration has "90d". Use hours or minutes from 1h up, such as 2160h.'
    - 'NoMatchingListener: in Gateway infra/edge, no listener allows this route. Add one for its hostnames that allows namespace shop.'
- write: 5
  warnings:
    - 'IssuerNotAllowed: GRPCRoute shop/api may not use Issuer/own. Name another issuer, or have this one added to the Gateway''s gateway-cert-operator.io/allowed-issuers.'
    - 'NoMatchingListener: in Gateway infra/edge, no listener allows this route. Add one for its hostnames that allows namespace shop.'
- write: 6
- write: 7
  warnings:
    - 'NoMatchingListener: HTTPRoute shop/more gets no HTTPS for c.shop.apps.io yet. Add {kind: ListenerSet, name: auto-c-shop-apps-io-edge} to its parentRefs.'
