- write: 1
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: All}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: elder-tls, namespace: blog}, {group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  warnings:
    - 'HostnameTaken: Certificate blog/elder has a listener for shop.io, but Certificate shop/web lists it too, in a Secret of auto-https. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate shop/web has a listener for shop.io, but Certificate blog/elder lists it too, in a Secret of auto-https. Remove the name from one of the two.'
- write: 3
  listeners:
    - http
    - auto-https
    - auto-elder-blog-io: {allowedRoutes: {namespaces: {from: All}}, hostname: blog.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: elder-tls, namespace: blog}], mode: Terminate}}
  warnings:
    - 'HostnameTaken: Certificate blog/elder has a listener for *.apps.io, but it stays as it is: its listener would take a.apps.io from Certificate shop/web. Give that name its own listener first, or remove it.'
    - 'HostnameTaken: Certificate blog/elder has a listener for shop.io, but Certificate shop/web lists it too, in a Secret of auto-https. Remove the name from one of the two.'
    - 'HostnameTaken: Certificate shop/web has a listener for shop.io, but Certificate blog/elder lists it too, in a Secret of auto-https. Remove the name from one of the two.'
    - 'RoutesWouldDetach: Certificate shop/web has a listener for a.apps.io, but it stays as it is: HTTPRoute shop/web would detach. Give it one more parentRef, with sectionName: auto-web-a-apps-io.'
- write: 4
  listeners:
    - http
    - auto-elder-blog-io
    - auto-elder-wildcard-apps-io: {allowedRoutes: {namespaces: {from: All}}, hostname: "*.apps.io", port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: elder-tls, namespace: blog}], mode: Terminate}}
    - auto-web-a-apps-io: {allowedRoutes: {namespaces: {from: All}}, hostname: a.apps.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-shop-io: {allowedRoutes: {namespaces: {from: All}}, hostname: shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-https for any hostname was removed: the layout puts that in listener auto-elder-wildcard-apps-io. Attach its routes there.'
- write: 5
  listeners:
    - http
    - auto-elder-blog-io
    - auto-elder-wildcard-apps-io
    - auto-web-a-apps-io
    - auto-https: {allowedRoutes: {namespaces: {from: All}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-web-shop-io for shop.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
    - 'HostnameTaken: Certificate shop/web has a listener for a.apps.io, but it stays there, since listener auto-elder-wildcard-apps-io would get its traffic before auto-https. Nothing need change.'
    - 'InvalidAnnotation: Certificate blog/elder gains and changes no listener while gateway-cert-operator.io/allowed-routes has "a typo". Use a list of namespaces, or All or Same alone.'
- write: 6
  listeners:
    - http
  warnings:
    - 'ListenerRemoved: listener auto-elder-blog-io for blog.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-elder-wildcard-apps-io for *.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-https for any hostname was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-web-a-apps-io for a.apps.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'MissingReferenceGrant: Certificate wiki/web has a listener for wiki.io, but it stays as it is: the Gateway may not read Secret wiki/web-tls yet. Run the companion, or create a ReferenceGrant.'
- write: 7
  warnings:
    - 'Pending: Certificate wiki/web gets its listener for wiki.io once the companion has taken that out of ListenerSet wiki/auto-web-edge.'
- write: 8
  listeners:
    - http
    - auto-web-wiki-io: {allowedRoutes: {namespaces: {from: All}}, hostname: wiki.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: wiki}], mode: Terminate}}
