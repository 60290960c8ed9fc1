- case: A served hostname, and who else wants it.
  run: [explain shop.test, explain certificate/late, explain certificate/thief -o json]
  with:
    Certificate late: {spec: {secretName: late}}
    Certificate thief: {metadata: {namespace: blog}}

- case: Nobody wants it.
  run: [explain nobody.test]

- case: Its Certificate is gone, and its listener is about to go.
  run: [explain shop.test]
  with: {Certificate web: null}

- case: Its annotation is gone, and the listener shows which Gateway it named.
  run: [explain shop.test]
  with:
    Certificate web: {metadata: {annotations: null}}
    Gateway other: {spec: {listeners: [{name: http, port: 80, protocol: HTTP}]}}

- case: The annotation was forgotten.
  run: [explain new.test, explain certificate/new]
  with:
    Certificate new: {metadata: {annotations: null}, spec: {secretName: new-tls, dnsNames: [new.test]}}

- case: The Gateway's namespace was forgotten, in one of two entries.
  run: [explain new.test]
  with:
    Certificate new:
      metadata: {annotations: {gateway-cert-operator.io/gateway-name: "edge, it's $(not) here"}}
      spec: {dnsNames: [new.test]}

- case: Consent repeats the list of the settings, which the annotation replaces.
  run: [explain new.test]
  with:
    Gateway edge: {metadata: {annotations: null}}
    ClusterAdmissionPolicy gateway-cert-policy: {spec: {settings: {allowedNamespaces: [Shop, "team-* = *", blog=*.blog.test]}}}
    Certificate new: {metadata: {namespace: bank}, spec: {secretName: new-tls, dnsNames: [new.test]}}

- case: The first consent keeps each adopted listener.
  run: [explain new.test, explain shop.test]
  with:
    Gateway edge: {metadata: {annotations: null}}
    Certificate new: {metadata: {namespace: bank}, spec: {secretName: new-tls, dnsNames: [new.test]}}

- case: The selector leaves it out.
  run: [explain shop.test]
  with:
    ClusterAdmissionPolicy gateway-cert-policy: {spec: {settings: {certificateSelector: "tier in (web,api),tier!=db,!old,rank>4"}}}

- case: Its namespace is over its limit.
  run: [explain new.test]
  with:
    Gateway edge: {metadata: {annotations: {gateway-cert-operator.io/max-listeners-per-namespace: "0"}}}
    Certificate new: {spec: {secretName: new-tls, dnsNames: [new.test]}}

- case: Faults in the Certificate itself.
  run: [explain certificate/web, explain certificate/bare]
  with:
    Certificate web: {spec: {dnsNames: [shop.test, bad_name.test]}}
    Certificate bare: {spec: {dnsNames: null}}

- case: A wildcard serves one label, though its listener takes more.
  run: [explain a.b.shop.test, explain a.shop.test]
  with:
    Certificate wild: {spec: {secretName: wild-tls, dnsNames: ["*.shop.test"]}}

- case: It is not issued for its latest spec.
  run: [explain shop.test]
  with: {Certificate web: {metadata: {generation: 2}}}
