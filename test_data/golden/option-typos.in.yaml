- certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
# A bad value on the Gateway rejects the write, and an unknown option warns.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: "blog, shop=bad_host"}}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/prot: "8443"}}}
# With a bad value, a Certificate gains nothing and its listener stays as it is.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/prot: null, gateway-cert-operator.io/port: "8443"}}}
  certificates:
    infra/app:
      metadata: {annotations: {gateway-cert-operator.io/allowed-routes: shop;blog}}
      spec: {dnsNames: [app.io, new.io], secretName: v2}
# An unknown annotation on it only warns.
- certificates:
    infra/app: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: null, gateway-cert-operator.io/port: "1"}}}
- settings: {classes: {main: {prot: 1}}}
