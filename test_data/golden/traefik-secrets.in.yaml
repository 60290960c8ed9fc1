# Traefik would serve pay.example.com from shop's Secret, whichever listener has that Secret.
- settings: {profile: traefik, waitForIssuance: false, allowedNamespaces: [shop=shop.example.com]}
  grants: {shop/all: {}}
  certificates:
    infra/wild: {spec: {dnsNames: ["*.example.com"]}}
    shop/web: {spec: {dnsNames: [shop.example.com, pay.example.com]}}
- certificates: {shop/web: {spec: {dnsNames: [shop.example.com]}}}
# A Secret that is served stays.
- certificates: {shop/web: {spec: {dnsNames: [shop.example.com, pay.example.com]}}}
# It is not replaced by one with the refused name.
- certificates: {shop/web: {spec: {secretName: next-tls}}}
