- settings: {port: 1443, allowedRoutes: All, classes: {other: {port: 1}}}
  certificates:
    infra/app: {spec: {dnsNames: [app.io]}}
# The class beats the settings,
- settings: {classes: {main: {port: 8443}}}
# the Gateway beats the class,
- gateway: {metadata: {annotations: {gateway-cert-operator.io/port: " 9443 ", gateway-cert-operator.io/allowed-routes: same}}}
# and for routes the Certificate beats them all.
- certificates:
    infra/app: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: "shop, blog"}}}
