- case: Defaults that a manifest leaves out are no change.
  run: [plan, plan -o yaml]

- case: Added, changed and removed, with a refusal.
  run: [plan, plan --fail-on refusal, "plan --fail-on change,refusal -o json"]
  with:
    Gateway edge:
      spec:
        listeners:
          - {name: auto-gone, hostname: gone.test, port: 443, protocol: HTTPS}
          - {name: auto-old, hostname: shop.test, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: old, namespace: shop}]}}
    Certificate web: {metadata: {annotations: {gateway-cert-operator.io/allowed-routes: All}}}
    Certificate app: {metadata: {namespace: infra}, spec: {secretName: app, dnsNames: [app.test, shop.test]}}

- case: A warning is no refusal, and a change does not fail a check for refusals.
  run: [plan --fail-on refusal]
  with:
    Certificate web: {metadata: {annotations: {gateway-cert-operator.io/colour: red}}, spec: {secretName: new}}
    ReferenceGrant all: null

- case: Manual listeners move to the front.
  run: [plan]
  with:
    Gateway edge:
      spec:
        listeners:
          - {name: auto-app, hostname: shop.test, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: web-tls}]}}
          - {name: http, port: 80, protocol: HTTP}
    Certificate web: {metadata: {namespace: infra}}

- case: A rejected Gateway is an error, and then no manifest is printed.
  run: [plan, plan -o yaml]
  with:
    Gateway other: {metadata: {annotations: {gateway-cert-operator.io/port: https}}}

- case: What admission never sees is refused too.
  run: [plan --fail-on refusal]
  with:
    ClusterAdmissionPolicy gateway-cert-policy: {spec: {settings: {certificateSelector: "!hidden"}}}
    Certificate hidden: {metadata: {labels: {hidden: "yes"}}}
    Certificate lost: {metadata: {annotations: {gateway-cert-operator.io/gateway-name: edge}}}

- case: A manifest is never Ready, unless that is assumed.
  run: [plan --fail-on refusal, plan --fail-on refusal --assume-issued]
  with:
    ClusterAdmissionPolicy gateway-cert-policy: {spec: {mode: monitor, settings: {waitForIssuance: true}}}
    Certificate new: {spec: {secretName: new-tls, dnsNames: [new.test]}, status: null}

- case: Users' text stays text.
  run: [plan]
  with:
    Gateway other:
      spec: {listeners: [{name: "auto-\e[2J\n+ forged", port: 1, protocol: TCP}, {name: http, port: 80, protocol: HTTP}]}
    Certificate evil: {metadata: {annotations: {gateway-cert-operator.io/gateway-name: "\e]0;title\a"}}}
