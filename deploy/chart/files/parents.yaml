# With no webhook, a replace from Git would take a route off the ListenerSet or listener that has its hostname.
# The API server runs this itself. When the policy takes a parent from a route, it sets the annotation below.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gateway-cert-parents
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [gateway.networking.k8s.io], apiVersions: ["*"], resources: [httproutes, grpcroutes], operations: [UPDATE]}
  matchConditions:
    - name: attached-and-not-being-deleted
      expression: >-
        oldObject.metadata.?annotations[?'gateway-cert-operator.io/parent-refs'].hasValue() && !has(oldObject.metadata.deletionTimestamp)
  variables:
    - name: generation
      expression: string(oldObject.metadata.generation)
  validations:
    - expression: >-
        oldObject.spec.?parentRefs.orValue([]).all(parent, parent in object.spec.?parentRefs.orValue([])) ||
        object.metadata.?annotations[?'gateway-cert-operator.io/removed-at-generation'].orValue('') == variables.generation
      messageExpression: >-
        'RoutesWouldDetach: this write drops a parent of a route that gateway-cert-policy has attached, and the policy has not seen it. ' +
        'Write again once the policy is active. To drop it anyway, add the annotation ' +
        'gateway-cert-operator.io/removed-at-generation=' + variables.generation + '.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: gateway-cert-parents
spec:
  policyName: gateway-cert-parents
  validationActions: [Deny]
