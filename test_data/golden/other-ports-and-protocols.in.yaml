# A wildcard on another port protects nothing, and UDP on the port is in nobody's way.
- settings: {allowedNamespaces: [shop]}
  gateway:
    spec:
      listeners:
        - {name: inner, port: 8443, protocol: HTTPS, hostname: "*.io"}
        - {name: quic, port: 443, protocol: UDP}
  grants: {shop/all: {}}
  certificates:
    shop/web: {spec: {dnsNames: [shop.io]}}
- settings: {layout: shared}
- settings: {layout: null}
# A listener that moves to another port leaves the old one to a manual listener.
- settings: {port: 9443}
  gateway: {spec: {listeners: [{name: mine, port: 443, protocol: HTTPS, hostname: shop.io}]}}
# One that is adopted cannot move, so a manual listener on its own port displaces it.
- settings: {allowedNamespaces: null, port: 7443}
  gateway: {spec: {listeners: [{name: mine, port: 9443, protocol: HTTPS, hostname: shop.io}]}}
