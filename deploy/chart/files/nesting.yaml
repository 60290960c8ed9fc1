# Whoever writes an object can nest its managedFields deeper than Kubewarden decodes, and then the
# policy server cannot list that kind. It cannot decode such a request either, so no Kubewarden
# policy can be the guard.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gateway-cert-nesting
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: ["", cert-manager.io, gateway.networking.k8s.io, gateway.envoyproxy.io, gateway.kgateway.dev, k8s.f5net.com, cfgate.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources:
          - backendtrafficpolicies
          - certificates
          - clienttrafficpolicies
          - cloudflareaccesspolicies
          - cloudflaretunnels
          - envoyextensionpolicies
          - envoyproxies
          - f5-bnkgateways
          - gatewayclasses
          - gateways
          - grpcroutes
          - httproutes
          - listenersets
          - namespaces
          - referencegrants
          - securitypolicies
          - services
          - tlsroutes
          - trafficpolicies
  validations:
    # CEL has no recursion, so each level is spelled out.
    - expression: >-
        !has(object.metadata.managedFields) || object.metadata.managedFields.all(entry,
        !has(entry.fieldsV1) || [entry.fieldsV1].all(m,
        m.all(a, m[a].all(b, m[a][b].all(c, [m[a][b][c]].all(m,
        m.all(a, m[a].all(b, m[a][b].all(c, [m[a][b][c]].all(m,
        m.all(a, m[a].all(b, m[a][b].all(c, [m[a][b][c]].all(m,
        m.all(a, m[a].all(b, m[a][b].all(c, [m[a][b][c]].all(m,
        m.all(a, m[a].all(b, m[a][b].all(c, [m[a][b][c]].all(m,
        m.all(a, m[a].all(b, m[a][b].all(c, size(m[a][b][c]) == 0
        )))))))))))))))))))))))))
      message: metadata.managedFields is nested more than 18 deep. Leave it out of the manifest.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: gateway-cert-nesting
spec:
  policyName: gateway-cert-nesting
  validationActions: [Deny]
