- write: 1
  listeners:
    - http
- write: 2
  rejected:
    - 'HostnameTaken: shop.io is not for namespace wiki on Gateway infra/edge: namespace blog serves or routes it. Use another hostname, or have it removed there.'
- write: 3
  warnings:
    - 'HostnameTaken: Gateway infra/edge: Certificate shop/web gets no listener for shop.io: Certificate blog/web has it. Remove the name from one of the two.'
- write: 4
- write: 5
- write: 6
  rejected:
    - 'HostnameTaken: shop.io is not for namespace blog on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
