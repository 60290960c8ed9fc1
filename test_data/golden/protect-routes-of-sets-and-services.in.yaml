- settings: {protectRoutes: true}
  gateway:
    metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: "shop=*, blog=*"}}
    spec:
      allowedListeners: {namespaces: {from: All}}
      listeners: [{name: https, hostname: "*.example.com", port: 443, protocol: HTTPS}]
  objects:
    ListenerSet blog/own: {spec: {listeners: [{name: web, hostname: blog.io, port: 443, protocol: HTTPS}]}}
    HTTPRoute blog/web: {spec: {parentRefs: [{kind: ListenerSet, name: own}]}}
    HTTPRoute infra/shop-web:
      metadata:
        labels: {app.kubernetes.io/managed-by: gateway-cert}
        annotations: {gateway-cert-operator.io/via-gateway: infra/edge}
      spec:
        hostnames: [shop.example.com]
        parentRefs: [{name: edge, sectionName: https}]
        rules: [{backendRefs: [{namespace: shop, name: web, port: 80}]}]
- gateway: {spec: {allowedListeners: null}}
# The companion would delete the Service's route.
- gateway: {metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: "blog=*"}}}
# And it would move the route to this listener.
- gateway: {spec: {listeners: [{name: renamed, hostname: "*.example.com", port: 443, protocol: HTTPS}]}}
# Only the stored Gateway needs this list, and its failure is still reported.
- failing: {ListenerSet: down}
  gateway: {spec: {allowedListeners: null}}
