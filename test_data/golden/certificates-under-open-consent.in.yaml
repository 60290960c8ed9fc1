# Both have consent for every name, and shop serves shop.io.
- settings: {allowedNamespaces: [shop, blog]}
  grants: {shop/all: {}, blog/all: {}}
  certificates:
    shop/web: {spec: {dnsNames: [shop.io]}}
    blog/web: {spec: {dnsNames: [blog.io]}}
# A Secret that is served, or would be, gets no name of shop's.
- {admit: Certificate blog/web, certificates: {blog/web: {spec: {dnsNames: [blog.io, shop.io]}}}}
- {admit: Certificate blog/web, certificates: {blog/web: {spec: {dnsNames: [shop.io]}}}}
- {admit: Certificate blog/new, certificates: {blog/new: {spec: {dnsNames: [new.io, shop.io]}}}}
- {admit: Certificate blog/new, settings: {allowedNamespaces: ["shop=*.io", "blog=*.io"]}, certificates: {blog/new: {spec: {dnsNames: [new.io, shop.io]}}}}
# One that only waits for a handover may have it, and so may any whose namespace the owner chose.
- {admit: Certificate blog/next, certificates: {blog/next: {spec: {dnsNames: [shop.io]}}}}
- {admit: Certificate blog/new, settings: {allowedNamespaces: [shop, blog, blog=shop.io]}, certificates: {blog/new: {spec: {dnsNames: [new.io, shop.io]}}}}
