- settings: {allowedNamespaces: [blog, shop], layout: shared}
  grants: {blog/all: {}, shop/all: {}}
  certificates:
    blog/typo: {spec: {dnsNames: [blog.io], secretName: both}}
# A typo keeps one Secret in the shared listener after the layout has changed.
- settings: {layout: null}
  certificates:
    blog/typo: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: a typo}}}
    blog/web: {spec: {dnsNames: [www.blog.io], secretName: both}}
    shop/web: {spec: {dnsNames: [shop.io]}}
# That is no hold on a hostname that has its own listener, for either Certificate of that Secret.
- certificates:
    blog/typo: {spec: {dnsNames: [blog.io, shop.io]}}
    blog/web: {spec: {dnsNames: [www.blog.io, shop.io]}}
# When the shared listener must let the Secret go, its other listeners stay.
- settings: {allowedNamespaces: [blog=www.blog.io, shop]}
