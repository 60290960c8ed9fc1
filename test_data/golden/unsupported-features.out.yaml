- write: 1
  listeners:
    - http
    - auto-old-old-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: old.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: old-tls}], mode: Terminate}}
- write: 2
  warnings:
    - 'UnsupportedFeature: Certificate infra/old has a listener for old.io, but it cannot move to a ListenerSet, which the Gateway''s class does not support. Use another layout.'
    - 'UnsupportedFeature: Certificate infra/new has a listener for new.io, but that is in a ListenerSet, which the Gateway''s class does not support. Use another layout.'
- write: 3
  warnings:
    - 'UnsupportedFeature: Certificate infra/old has a listener for old.io, but it cannot move to a ListenerSet, which the Gateway''s class does not support. Use another layout.'
    - 'UnsupportedFeature: Certificate infra/new has a listener for new.io, but that is in a ListenerSet, which the Gateway''s class does not support. Use another layout.'
- write: 4
  warnings:
    - 'UnsupportedFeature: Certificate infra/old has a listener for old.io, but it cannot move to a ListenerSet, which the Gateway''s class does not support. Use another layout.'
    - 'UnsupportedFeature: Certificate infra/new has a listener for new.io, but that is in a ListenerSet, which the Gateway''s class does not support. Use another layout.'
- write: 5
  listeners:
    - http
  warnings:
    - 'ListenerRemoved: listener auto-old-old-io for old.io was removed: the layout puts that in listener auto-old-old-io of ListenerSet infra/auto-old-edge. Attach its routes there.'
- write: 6
  listeners:
    - http
    - auto-new-new-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: new.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: new-tls}], mode: Terminate}}
  warnings:
    - 'UnsupportedFeature: Certificate infra/new has a listener for new.io, but AWS ignores its Secret, and stops updating the Gateway if ACM has no certificate for a hostname. Put one there.'
- write: 7
