- case: A served hostname, in each format.
  run: [list, list -o wide, list -o json, list -o yaml]
  with: {Certificate web: {status: {notAfter: "2125-01-01T00:00:00Z"}}}

- case: Manual listeners have rows, and so has each claim that is refused or waits.
  run: [list]
  with:
    Gateway edge:
      spec:
        listeners:
          - {name: http, port: 80, protocol: HTTP}
          - {name: plain, port: 80, protocol: HTTP, hostname: plain.test}
          - {name: wild, port: 443, protocol: HTTPS, hostname: "*.wild.test", tls: {certificateRefs: [{name: wild-tls}]}}
          - {name: any, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{name: any-tls}]}}
          - {name: db, port: 5432, protocol: TLS, hostname: db.test, tls: {mode: Passthrough}}
    Certificate wild:
      metadata: {namespace: infra, annotations: null}
      spec: {secretName: wild-tls, dnsNames: ["*.wild.test"]}
      status: {notAfter: "2125-01-01T00:00:00Z"}
    Certificate thief: {metadata: {namespace: blog}, spec: {dnsNames: [shop.test]}}
    HTTPRoute a: {metadata: {namespace: infra}, spec: {hostnames: [a.wild.test]}}
    HTTPRoute b: {metadata: {namespace: infra}, spec: {hostnames: [b.wild.test]}}

- case: A solver and a redirect are not counted as routes.
  run: [list]
  with:
    HTTPRoute web: {spec: {rules: [{filters: [{type: RequestRedirect, requestRedirect: {hostname: other.test}}]}]}}
    HTTPRoute cm-acme-http-solver-x: {metadata: {labels: {acme.cert-manager.io/http01-solver: "true"}}}

- case: A certificate that has expired.
  run: [list, explain shop.test, explain shop.test -o json]
  with: {Certificate web: {status: {notAfter: "2025-04-01T00:00:00Z", renewalTime: "2025-03-02T00:00:00Z"}}}

- case: A renewal that is overdue, long before the expiry.
  run: [explain shop.test]
  with: {Certificate web: {status: {notAfter: "2125-01-01T00:00:00Z", renewalTime: "2025-03-02T00:00:00Z"}}}

- case: No grant.
  run: [list -o wide]
  with: {ReferenceGrant all: null}

- case: A tenant's text stays text.
  run: [list]
  with: {Certificate odd: {spec: {secretName: odd, dnsNames: ["a\e[2J\n.test"]}}}

- case: A route is refused its Certificate.
  run: [list -o wide, explain new.test]
  with:
    HTTPRoute new: {metadata: {annotations: {cert-manager.io/cluster-issuer: private}}, spec: {hostnames: [new.test]}}

- case: The data plane has refused the only route.
  run: [list -o wide, explain shop.test]
  with:
    HTTPRoute web:
      status:
        parents:
          - parentRef: {name: edge, namespace: infra}
            conditions: [{type: Accepted, status: "False", reason: NoMatchingListenerHostname}]

- case: The Gateway has no address.
  run: [list -o wide, explain shop.test]
  with: {Gateway edge: {status: {conditions: [{type: Programmed, status: "False", reason: AddressNotAssigned}]}}}

- case: A stored listener lacks a guard of the wildcard above it.
  run: [plan, explain shop.test]
  with:
    Gateway edge:
      spec:
        listeners:
          - {name: wild, port: 443, protocol: HTTPS, hostname: "*.test", tls: {certificateRefs: [{name: wild-tls}], options: {example.com/mode: mutual}}}
          - name: auto-web-shop-test
            hostname: shop.test
            port: 443
            protocol: HTTPS
            tls: {certificateRefs: [{name: web-tls, namespace: shop}]}
            allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [infra, shop]}]}}}
