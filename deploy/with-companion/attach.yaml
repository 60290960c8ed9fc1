# Attaches a route to the listener or ListenerSet that has its hostname.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: gateway-cert-policy-attach
spec:
  # ../kustomization.yaml copies these three from policy.yaml, and adds `only: attach` to the settings.
  module: registry://registry.example.com/gateway-cert-policy:v0.1.0
  settings: {}
  contextAwareResources: []
  rules:
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: [v1, v1beta1]
      resources: [httproutes, grpcroutes]
      operations: [CREATE, UPDATE]
  matchConditions:
    # The route of a Service has `via-gateway`, and the companion writes it with its parents.
    - name: is-on-a-gateway
      expression: >-
        [object, oldObject].exists(route, route != null && route.metadata.?annotations[?'gateway-cert-operator.io/parent-refs'].hasValue()) ||
        !object.metadata.?annotations[?'gateway-cert-operator.io/via-gateway'].hasValue() &&
        object.spec.?parentRefs.orValue([]).exists(parent, parent.kind == 'Gateway')
    # A nudge is an empty patch. Of a route's labels and annotations, the policy reads only those with these prefixes.
    - name: is-a-nudge-or-a-change
      expression: >-
        request.options.?fieldManager.orValue('') == 'gateway-cert' ||
        oldObject == null || object.spec != oldObject.spec || ['labels', 'annotations'].exists(field, [object, oldObject].exists(version,
        version.metadata[?field].orValue({}).exists(key, key.matches('^(gateway-cert-operator|(acme[.])?cert-manager|cfgate)[.]io/') &&
        object.metadata[?field][?key] != oldObject.metadata[?field][?key])))
  mutating: true
  backgroundAudit: false
  # A route that was stored during an outage is nudged afterwards, and chart/files/parents.yaml keeps a parent from being dropped.
  failurePolicy: Ignore
  timeoutEvalSeconds: 10
  timeoutSeconds: 10
