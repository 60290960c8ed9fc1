- settings: {allowedNamespaces: [shop]}
  grants: {shop/all: {}}
  certificates:
    # Anyone can name a Gateway, so a stranger's warning goes last.
    a-stranger/web: {spec: {dnsNames: [no_hostname]}}
    shop/web: {spec: {dnsNames: [bank.io, shop.io]}}
# In the shared listener, its Secret would go on serving the hostname that it has lost. So the other stays where it is.
- settings: {allowedNamespaces: [shop=shop.io], layout: shared}
