# On some data planes, a name inside one tenant's Secret changes what the clients of another get. The companion labels
# the grant of each such Secret. The API server runs these itself, so no private key goes to a webhook.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gateway-cert-secrets
spec:
  # Fail would reject every Secret of the cluster while the CRD of ReferenceGrants is missing. No tenant can make this fail.
  failurePolicy: Ignore
  paramKind: {apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant}
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, UPDATE]}
      - {apiGroups: [cert-manager.io], apiVersions: [v1], resources: [certificates], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: is-about-the-served-secret
      expression: "params.spec.to[0].name == (request.kind.kind == 'Secret' ? object.metadata.name : object.spec.secretName)"
  variables:
    # cert-manager may do this in all namespaces, and so may a cluster's administrator. A tenant may in its own at most.
    - name: isCertManager
      expression: authorizer.group('cert-manager.io').resource('certificates').subresource('status').check('update').allowed()
    - name: gateway
      expression: params.metadata.annotations['gateway-cert-operator.io/for-gateway']
    - name: gatewayNamespace
      expression: object.metadata.?annotations[?'gateway-cert-operator.io/gateway-namespace'].orValue('').trim().lowerAscii()
    - name: namesGateway
      expression: >-
        object.metadata.?annotations[?'gateway-cert-operator.io/gateway-name'].orValue('').lowerAscii().split(',').exists(entry,
        entry.split('/').map(part, part.trim()).join('/') == variables.gateway ||
        variables.gatewayNamespace + '/' + entry.trim() == variables.gateway)
  validations:
    - expression: request.kind.kind != 'Secret' || (oldObject != null && object.?data == oldObject.?data) || variables.isCertManager
      reason: Forbidden
      messageExpression: >-
        'Gateway ' + variables.gateway + ' serves this Secret beside those of other namespaces, so only cert-manager may write it. ' +
        'Change its Certificate, or delete the Secret to have it issued again.'
    # The names of a Certificate are checked only if it names the Gateway.
    - expression: request.kind.kind == 'Secret' || variables.namesGateway || (oldObject != null && object.spec == oldObject.spec) || variables.isCertManager
      reason: Forbidden
      messageExpression: >-
        'Gateway ' + variables.gateway + ' still serves the Secret of this Certificate. ' +
        'Name that Gateway in gateway-cert-operator.io/gateway-name, or use another secretName.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: gateway-cert-secrets
spec:
  policyName: gateway-cert-secrets
  # With no namespace here, the grants are those beside the Secret.
  paramRef:
    selector:
      matchLabels: {gateway-cert-operator.io/protects-secret: "true"}
    parameterNotFoundAction: Allow
  validationActions: [Deny]
---
# A tenant could otherwise delete the grant, and write the Secret before the companion has put that back.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: gateway-cert-grants
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [gateway.networking.k8s.io], apiVersions: ["*"], resources: [referencegrants], operations: [UPDATE, DELETE]}
    objectSelector:
      matchLabels: {gateway-cert-operator.io/protects-secret: "true"}
  validations:
    - expression: authorizer.group('gateway.networking.k8s.io').resource('referencegrants').check('delete').allowed()
      reason: Forbidden
      message: This grant also protects its Secret, so only the companion may change it. It goes once its Certificate does.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: gateway-cert-grants
spec:
  policyName: gateway-cert-grants
  validationActions: [Deny]
