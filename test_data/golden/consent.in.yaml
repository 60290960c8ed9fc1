- grants: {shop/all: {}}
  certificates:
    shop/web: {spec: {dnsNames: [www.shop.io, "*.io"]}}
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: "sh*=*.shop.io"}}}
# Taking the annotation away takes the listener away.
- gateway: {metadata: {annotations: null}}
# The annotation replaces the setting whole, even when it is empty.
- settings: {allowedNamespaces: [shop]}
  gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: ""}}}
