- write: 1
  listeners:
    - http
    - auto-web-old-shop-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, saas]}]}}}, hostname: old.shop.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: saas}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-web-old-shop-apps-io
    - auto-web-a-absent-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, saas]}]}}}, hostname: a.absent.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: saas}], mode: Terminate}}
  warnings:
    - 'HostnameNotAllowed: Certificate saas/web gets no listener for new.shop.apps.io: an entry keeps it for namespace shop. Use another hostname, or ask the Gateway''s owner for an entry with this one.'
    - 'HostnameNotAllowed: Certificate saas/web gets no listener for b.www.apps.io: an entry keeps it for namespace www. Use another hostname, or ask the Gateway''s owner for an entry with this one.'
- write: 3
  listeners:
    - http
    - auto-web-old-shop-apps-io
    - auto-web-a-absent-apps-io
    - auto-more-saas-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, saas]}]}}}, hostname: saas.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: more-tls, namespace: saas}], mode: Terminate}}
  warnings:
    - 'LookupFailed: Namespaces could not be listed, so claims that may affect a route wait. Fix the cause and write the Gateway again: down'
    - 'HostnameNotAllowed: Certificate saas/more gets no listener for b.absent.apps.io: an entry keeps it for namespace absent. Use another hostname, or ask the Gateway''s owner for an entry with this one.'
    - 'HostnameNotAllowed: Certificate saas/web gets no listener for new.shop.apps.io: an entry keeps it for namespace shop. Use another hostname, or ask the Gateway''s owner for an entry with this one.'
    - 'HostnameNotAllowed: Certificate saas/web gets no listener for b.www.apps.io: an entry keeps it for namespace www. Use another hostname, or ask the Gateway''s owner for an entry with this one.'
- write: 4
  listeners:
    - http
    - auto-web-old-shop-apps-io
    - auto-web-a-absent-apps-io
    - auto-more-saas-io
    - auto-more-b-absent-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, saas]}]}}}, hostname: b.absent.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: more-tls, namespace: saas}], mode: Terminate}}
    - auto-web-b-www-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, saas]}]}}}, hostname: b.www.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: saas}], mode: Terminate}}
  warnings:
    - 'HostnameNotAllowed: Certificate saas/web gets no listener for new.shop.apps.io: an entry keeps it for namespace shop. Use another hostname, or ask the Gateway''s owner for an entry with this one.'
- write: 5
  listeners:
    - https
    - auto-web-www-shop-apps-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: www.shop.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-more-b-absent-apps-io for b.absent.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-more-saas-io for saas.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-web-a-absent-apps-io for a.absent.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-web-b-www-apps-io for b.www.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-web-old-shop-apps-io for old.shop.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ShadowsListener: Certificate shop/web has a listener for www.shop.apps.io, but it takes that traffic from manual listener https. Attach the hostname''s routes to the new one.'
- write: 6
  warnings:
    - 'HostnameTaken: *.apps.io is not for namespace saas on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
- write: 7
  rejected:
    - 'HostnameTaken: *.apps.io is not for namespace saas on Gateway infra/edge: namespace shop serves or routes it. Use another hostname, or have it removed there.'
