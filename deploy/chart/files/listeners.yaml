# With no webhook, as while Kubewarden is reinstalled, a replace from Git would drop every managed listener.
# The API server runs this itself. When the policy removes a listener, it sets the annotation below.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gateway-cert-listeners
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [gateway.networking.k8s.io], apiVersions: ["*"], resources: [gateways], operations: [UPDATE]}
  matchConditions:
    - name: not-being-deleted
      expression: "!has(oldObject.metadata.deletionTimestamp)"
  variables:
    - name: dropped
      expression: >-
        oldObject.spec.listeners.map(old, old.name).filter(name,
        name.startsWith('auto-') && object.spec.listeners.all(new, new.name != name))
    - name: generation
      expression: string(oldObject.metadata.generation)
  validations:
    - expression: >-
        size(variables.dropped) == 0 ||
        object.metadata.?annotations[?'gateway-cert-operator.io/removed-at-generation'].orValue('') == variables.generation
      messageExpression: >-
        'ListenerRemoved: this write drops listener ' + variables.dropped[0] + ', and gateway-cert-policy has not seen it. ' +
        'Write again once the policy is active. To drop it anyway, add the annotation ' +
        'gateway-cert-operator.io/removed-at-generation=' + variables.generation + '.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: gateway-cert-listeners
spec:
  policyName: gateway-cert-listeners
  validationActions: [Deny]
