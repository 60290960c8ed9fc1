- write: 1
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-wildcard-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: "*.shop.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  warnings:
    - 'InGracePeriod: no Certificate claims app.io any more. It stays on Secret infra/app-tls until the companion releases it, after 60 s. Restore its Certificate to keep it.'
    - 'InGracePeriod: no Certificate claims *.shop.io any more. It stays on Secret shop/web-tls until the companion releases it, after 60 s. Restore its Certificate to keep it.'
    - 'InGracePeriod: no Certificate claims shop.io any more. It stays on Secret shop/web-tls until the companion releases it, after 60 s. Restore its Certificate to keep it.'
    - 'HostnameTaken: Certificate infra/rival gets no listener for shop.io: Secret shop/web-tls keeps it for a grace period. The companion tries again once that is over.'
    - 'HostnameTaken: Certificate blog/rival gets no listener for app.io: Secret infra/app-tls keeps it for a grace period. The companion tries again once that is over.'
    - 'HostnameNotAllowed: Certificate blog/rival gets no listener for a.shop.io: *.shop.io is someone else''s. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 3
- write: 4
  listeners:
    - http
    - auto-app-app-io
    - auto-web-wildcard-shop-io
    - auto-rival-shop-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: rival-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'InGracePeriod: no Certificate claims app.io any more. It stays on Secret infra/app-tls until the companion releases it, after 60 s. Restore its Certificate to keep it.'
    - 'InGracePeriod: no Certificate claims *.shop.io any more. It stays on Secret shop/web-tls until the companion releases it, after 60 s. Restore its Certificate to keep it.'
    - 'HostnameTaken: Certificate blog/rival gets no listener for app.io: Secret infra/app-tls keeps it for a grace period. The companion tries again once that is over.'
    - 'HostnameNotAllowed: Certificate blog/rival gets no listener for a.shop.io: *.shop.io is someone else''s. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 5
  listeners:
    - http
    - mine
    - auto-web-wildcard-shop-io
    - auto-rival-shop-io
  warnings:
    - 'ListenerRemoved: listener auto-app-app-io for app.io was removed: manual listener mine takes its place. Remove that one to get it back.'
    - 'InGracePeriod: no Certificate claims *.shop.io any more. It stays on Secret shop/web-tls until the companion releases it, after 60 s. Restore its Certificate to keep it.'
    - 'HostnameTaken: Certificate blog/rival gets no listener for app.io: manual listener mine has it. Remove this name from dnsNames, or that listener once no route or policy names it.'
    - 'HostnameNotAllowed: Certificate blog/rival gets no listener for a.shop.io: *.shop.io is someone else''s. Add blog=<hostname> to the Gateway''s gateway-cert-operator.io/allowed-namespaces.'
- write: 6
  listeners:
    - http
    - mine
    - auto-rival-shop-io
    - auto-rival-a-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [blog, infra]}]}}}, hostname: a.shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: rival-tls, namespace: blog}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-web-wildcard-shop-io for *.shop.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'HostnameTaken: Certificate blog/rival gets no listener for app.io: manual listener mine has it. Remove this name from dnsNames, or that listener once no route or policy names it.'
- write: 7
  listeners:
    - http
    - mine
    - auto-rival-shop-io
  warnings:
    - 'ListenerRemoved: listener auto-rival-a-shop-io for a.shop.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 8
  listeners:
    - auto-rival-shop-io
  warnings:
    - 'LastListener: listener auto-rival-shop-io for shop.io stays with no accepted claim, since a Gateway needs one listener. Add another, or delete the Gateway.'
