# The Certificate of a hand-written listener is annotated: nothing is added, and no route is stranded.
- gateway:
    spec:
      listeners:
        - name: https
          port: 443
          protocol: HTTPS
          tls: {certificateRefs: [{name: wild-tls}]}
          allowedRoutes: {namespaces: {from: All}}
  certificates: {infra/wild: {spec: {dnsNames: ["*.example.com", example.com]}}}
  objects:
    HTTPRoute shop/web:
      spec: {hostnames: [shop.example.com], parentRefs: [{namespace: infra, name: edge, sectionName: https}]}
- settings: {layout: shared}
# Its hostnames are served, so they are not another Certificate's to take.
- settings: {layout: null, allowedNamespaces: ["*=*"]}
  certificates: {blog/web: {spec: {dnsNames: [example.com]}}}
# With another Secret it is a new claim, which waits for the route.
- certificates: {blog/web: null, infra/wild: {spec: {secretName: next-tls}}}
