# A policy server cannot start with a bad setting, and then none of its policies does. This refuses the write instead,
# and also settings that would leave a route with no listener.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: gateway-cert-policy-settings
spec:
  # kustomization.yaml copies the module from policy.yaml, to here and to the expression.
  module: registry://registry.example.com/gateway-cert-policy:v0.1.0
  # And it copies these.
  contextAwareResources: []
  rules:
    - apiGroups: [policies.kubewarden.io]
      apiVersions: [v1]
      resources: [clusteradmissionpolicies]
      operations: [CREATE, UPDATE]
  objectSelector:
    matchLabels: {app.kubernetes.io/name: gateway-cert-policy}
  # Another release may know settings that this one does not.
  matchConditions:
    - name: same-module
      expression: object.spec.module == "MODULE"
  mutating: false
  backgroundAudit: false
  # While the server is down, a write of a policy may be what brings it back.
  failurePolicy: Ignore
  timeoutEvalSeconds: 10
  timeoutSeconds: 10
