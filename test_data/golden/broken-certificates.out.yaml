- write: 1
  listeners:
    - http
    - auto-typed-app-example-com: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.example.com, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: typed-tls}], mode: Terminate}}
  warnings:
    - 'InvalidCertificate: Certificate infra/Upper has no valid namespace and name. Use a-z, 0-9 and dashes.'
    - 'NoDNSNames: Certificate infra/common-name has no spec.dnsNames. List its hostnames there; commonName is not read.'
    - 'InvalidCertificate: Certificate infra/no-spec cannot be read. Make spec.secretName a string and spec.dnsNames a list of strings.'
    - 'InvalidCertificate: Certificate infra/not-a-list cannot be read. Make spec.secretName a string and spec.dnsNames a list of strings.'
    - 'InvalidCertificate: Certificate infra/secret has the secretName "My_Secret", which no Secret can have. Use up to 253 of a-z, 0-9, dashes and dots.'
    - 'InvalidHostname: Certificate infra/typed gets no listener for "10.0.0.1": it is an IP address. Move it to spec.ipAddresses.'
    - 'InvalidHostname: Certificate infra/typed gets no listener for "bücher.example": it is not ASCII. Write it in punycode (xn--).'
    - 'InvalidHostname: Certificate infra/typed gets no listener for "w*.io": * must be the whole first label, as in *.example.com.'
    - 'InvalidHostname: Certificate infra/typed gets no listener for "a_b.io": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
    - 'InvalidHostname: Certificate infra/typed gets no listener for "x\nListenerRemoved: \u{1b}[31m": it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots.'
