- case: No grant.
  run: [explain shop.test]
  with: {ReferenceGrant all: {spec: {to: [{group: "", kind: Secret, name: other}]}}}

- case: No grant is proposed for a Secret that only the Gateway's owner chose.
  run: [explain shop.test]
  with:
    Gateway edge: {metadata: {annotations: null}}
    Certificate web: {spec: {secretName: its-own}}
    ReferenceGrant all: null

- case: The last listener stays, and the refusal behind it still shows.
  run: [explain shop.test]
  with:
    Gateway edge:
      metadata: {annotations: {gateway-cert-operator.io/allowed-namespaces: ""}}
      spec: {listeners: [{name: auto-last, hostname: shop.test, port: 443, protocol: HTTPS}]}

- case: The policy only monitors.
  run: [explain shop.test]
  with:
    Gateway edge: {metadata: {annotations: {gateway-cert-operator.io/port: "8443"}}}
    ClusterAdmissionPolicy gateway-cert-policy: {spec: {mode: monitor}}

- case: Manifests that are not applied have no listener or status yet.
  run: [explain new.test]
  with:
    Certificate new: {metadata: {creationTimestamp: null}, spec: {secretName: new-tls, dnsNames: [new.test]}, status: null}
    HTTPRoute web: {spec: {hostnames: null}}

- case: The Gateway cannot be written.
  run: [explain shop.test, explain certificate/web]
  with: {Gateway edge: {metadata: {annotations: {gateway-cert-operator.io/port: https}}}}

- case: A status of an older version counts, as it does for the condition Served.
  run: [explain shop.test]
  with: {Gateway edge: {metadata: {generation: 3}}}

- case: The cause comes before its effect, and a controller's text stays text.
  run: [explain shop.test]
  with:
    Gateway edge:
      status:
        listeners:
          - name: auto-web-shop-test
            conditions:
              - {type: Programmed, status: "False", reason: Invalid}
              - {type: ResolvedRefs, status: "False", reason: InvalidCertificateRef, message: "no \e[31mSecret\n"}

- case: The whole Gateway is down.
  run: [explain shop.test]
  with: {Gateway edge: {status: {conditions: [{type: Programmed, status: "False", reason: AddressNotAssigned, message: none}]}}}

- case: Manual listeners, of which the most specific serves.
  run: [explain a.b.test, explain other.org]
  with:
    Gateway manual:
      spec:
        listeners:
          - {name: any, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: any}]}}
          - {name: near, hostname: "*.b.test", port: 443, protocol: TLS, tls: {mode: Passthrough}}
          - {name: far, hostname: "*.test", port: 443, protocol: HTTPS}
      status: null
    HTTPRoute home: {metadata: {namespace: infra}, spec: {parentRefs: [{name: manual}], hostnames: null}}
