- write: 1
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-web-a-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: a.shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-b-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: b.shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
- write: 2
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: All}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: app-tls}], mode: Terminate}}
    - auto-https: {allowedRoutes: {namespaces: {from: All}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-web-a-shop-io for a.shop.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
    - 'ListenerRemoved: listener auto-web-b-shop-io for b.shop.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
    - 'NotIssued: Certificate infra/app has a listener for app.io, but it stays as it is: auto-https takes a Secret whole or not at all, and new.io is refused. Fix or remove that name.'
    - 'NotIssued: Certificate infra/app gets no listener for new.io: it is not Ready. Once it is, the companion or any write of the Gateway adds it.'
- write: 3
  listeners:
    - http
    - auto-https: {allowedRoutes: {namespaces: {from: All}}, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: v2}, {group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-app-app-io for app.io was removed: the layout puts that in listener auto-https. Attach its routes there.'
- write: 4
  listeners:
    - http
    - auto-app-app-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: app.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: v2}], mode: Terminate}}
    - auto-app-new-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: new.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: v2}], mode: Terminate}}
    - auto-web-a-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: a.shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
    - auto-web-b-shop-io: {allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}, hostname: b.shop.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: web-tls, namespace: shop}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-https for any hostname was removed: the layout puts that in listener auto-app-app-io. Attach its routes there.'
    - 'NotIssued: Certificate shop/web has a listener for a.shop.io, but is not Ready, so that stays on Secret shop/web-tls. Once it is, the companion or any write of the Gateway moves it.'
    - 'NotIssued: Certificate shop/web has a listener for b.shop.io, but is not Ready, so that stays on Secret shop/web-tls. Once it is, the companion or any write of the Gateway moves it.'
    - 'HostnameTaken: Certificate infra/elder gets no listener for a.shop.io: Certificate shop/web has it. Remove the name from one of the two.'
