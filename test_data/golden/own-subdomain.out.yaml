- write: 1
  listeners:
    - http
    - auto-web-a-blog-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: a.blog.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: blog}], mode: Terminate}}
    - auto-web-a-shop-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: a.shop.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-wildcard-shop-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: "*.shop.apps.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'HostnameNotAllowed: Certificate blog/web gets no listener for b.shop.apps.io: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'HostnameNotAllowed: Certificate blog/web gets no listener for a.myblog.apps.io: no entry covers it. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for shop.apps.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate wiki/web gets no listener for a.wiki.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace wiki labelled to match.'
- write: 2
  warnings:
    - 'LookupFailed: Namespaces could not be listed, so managed listeners stay as they were. Fix the cause and write the Gateway again: connection reset'
- write: 3
  listeners:
    - http
    - auto-web-a-shop-apps-io
    - auto-web-wildcard-shop-apps-io
    - auto-web-a-wiki-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, wiki]}]}}}, hostname: a.wiki.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: wiki}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-web-a-blog-apps-io for a.blog.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'HostnameNotAllowed: Certificate shop/web gets no listener for shop.apps.io: no entry covers it. Add shop=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for a.blog.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace blog labelled to match.'
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for b.shop.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace blog labelled to match.'
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for a.myblog.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace blog labelled to match.'
- write: 4
  warnings:
    - 'NamespaceNotAllowed: Certificate shop/more gets no listener for c.shop.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace shop labelled to match.'
    - 'NamespaceNotAllowed: Certificate shop/web gets no listener for shop.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace shop labelled to match.'
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for a.blog.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace blog labelled to match.'
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for b.shop.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace blog labelled to match.'
    - 'NamespaceNotAllowed: Certificate blog/web gets no listener for a.myblog.apps.io: allowedNamespaceSelector is "tenant=true". Have Namespace blog labelled to match.'
- write: 5
  rejected:
    - 'InvalidAnnotation: gateway-cert-operator.io/allowed-namespaces has "*=*.{team}.apps.io". Use NAMESPACE or NAMESPACE=HOSTNAME, such as shop or *=*.{namespace}.example.com.'
