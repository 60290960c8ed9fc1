- write: 1
  listeners:
    - own
    - auto-a-a-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-tls}], mode: Terminate}}
    - auto-a-www-a-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: www.a.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: a-tls}], mode: Terminate}}
  warnings:
    - 'ListenerLimit: Certificate infra/b gets no listener for b.io: the data plane serves 15 Secrets on port 443. Put more names in fewer Certificates, or use another Gateway.'
- write: 2
  listeners:
    - own
    - auto-b-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: b-tls}], mode: Terminate}}
  warnings:
    - 'ListenerRemoved: listener auto-a-a-io for a.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-a-www-a-io for www.a.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 3
  warnings:
    - 'UnsupportedFeature: Certificate infra/b gets no listener for www.b.io: beside networking.gke.io/certmap, a listener with a Secret breaks the whole Gateway. Add the name to that map, or use another Gateway.'
- write: 4
  listeners:
    - websecure
    - auto-b-b-io
    - auto-b-www-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: www.b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: b-tls}], mode: Terminate}}
- write: 5
  listeners:
    - websecure
  warnings:
    - 'ListenerRemoved: listener auto-b-b-io for b.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
    - 'ListenerRemoved: listener auto-b-www-b-io for www.b.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 6
  listeners:
    - websecure
    - auto-b-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: b-tls}], mode: Terminate}}
- write: 7
  listeners:
    - websecure
  warnings:
    - 'ListenerRemoved: listener auto-b-b-io for b.io was removed: no accepted claim backs it. Restore its Certificate, or write it with a name that does not start with auto-.'
- write: 8
  listeners:
    - websecure
    - internal
    - auto-b-b-io: {allowedRoutes: {namespaces: {from: Same}}, hostname: b.io, port: 443, protocol: HTTPS, tls: {certificateRefs: [{group: "", kind: Secret, name: b-tls}], mode: Terminate}}
- write: 9
  listeners:
    - https
    - auto-b-b-io
  warnings:
    - 'PolicyWouldDetach: Certificate infra/c gets no listener for www.c.io: TrafficPolicy infra/login guards it only on listener https. The Gateway''s owner can add sectionName auto-c-www-c-io to its targetRefs.'
