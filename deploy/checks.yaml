apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: gateway-cert-policy-checks
spec:
  # kustomization.yaml copies these two from policy.yaml, and adds `only: check` to the settings.
  module: registry://registry.example.com/gateway-cert-policy:v0.1.0
  settings: {}
  rules:
    - apiGroups: [cert-manager.io]
      apiVersions: [v1]
      resources: [certificates]
      operations: [CREATE, UPDATE]
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: [v1, v1beta1, v1alpha2, v1alpha3]
      resources: [httproutes, grpcroutes, tlsroutes, listenersets]
      operations: [CREATE, UPDATE]
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [namespaces]
      operations: [UPDATE]
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: [v1, v1beta1]
      resources: [gatewayclasses]
      operations: [DELETE]
    - apiGroups: [core.gardener.cloud]
      apiVersions: [v1beta1]
      resources: [shoots]
      operations: [CREATE, UPDATE]
  matchConditions:
    # Nobody reads the companion's warnings. A standalone server cannot start without its own Certificates, which name no Gateway.
    - name: has-something-to-check
      expression: >-
        request.userInfo.username != 'system:serviceaccount:gateway-cert-system:gateway-cert' &&
        (request.resource.resource != 'certificates' || object.metadata.?annotations[?'gateway-cert-operator.io/gateway-name'].hasValue()) &&
        (request.resource.resource != 'namespaces' || object.metadata.labels != oldObject.metadata.labels)
    # The opposite of the condition in route-checks.yaml, so that each write is checked once.
    - name: takes-no-hostname
      expression: >-
        !(request.resource.resource == 'namespaces' ?
        !(request.name in ['kube-system', 'gateway-cert-system']) && oldObject.metadata.labels.exists(key, object.metadata.labels[?key] != oldObject.metadata.labels[?key]) :
        request.resource.resource == 'certificates' ?
        (oldObject == null || object.spec != oldObject.spec || ['name', 'namespace'].exists(key,
        object.metadata.?annotations[?'gateway-cert-operator.io/gateway-' + key] != oldObject.metadata.?annotations[?'gateway-cert-operator.io/gateway-' + key])) &&
        object.metadata.?annotations[?'gateway-cert-operator.io/gateway-name'].orValue('').split(',').exists(entry, request.namespace !=
        (entry.contains('/') ? entry.split('/')[0].trim() : object.metadata.?annotations[?'gateway-cert-operator.io/gateway-namespace'].orValue(request.namespace))) :
        request.resource.group == 'gateway.networking.k8s.io' && object != null && (oldObject == null || object.spec != oldObject.spec) &&
        (has(object.spec.parentRef) ? [object.spec.parentRef] : object.spec.?parentRefs.orValue([])).exists(parent,
        parent.kind == 'ListenerSet' || (parent.kind == 'Gateway' && parent.?namespace.orValue(request.namespace) != request.namespace)))
    # Of the labels and annotations of a route or ListenerSet, the checks read only those with these prefixes.
    - name: changes-an-object-on-a-gateway
      expression: >-
        request.resource.group != 'gateway.networking.k8s.io' || object == null ||
        (has(object.spec.parentRef) || object.spec.?parentRefs.orValue([]).exists(parent, parent.kind in ['Gateway', 'ListenerSet'])) && (
        oldObject == null || object.spec != oldObject.spec || ['labels', 'annotations'].exists(field, [object, oldObject].exists(version,
        version.metadata[?field].orValue({}).exists(key, key.matches('^(gateway-cert-operator|(acme[.])?cert-manager|cfgate)[.]io/') &&
        object.metadata[?field][?key] != oldObject.metadata[?field][?key]))))
  mutating: false
  backgroundAudit: false
  # None of these writes can take a hostname, so an outage of the policy server must block none.
  failurePolicy: Ignore
  # Kubewarden's own time-out is a rejection, so it is as late as Kubewarden allows.
  timeoutEvalSeconds: 10
  timeoutSeconds: 10
  contextAwareResources:
    - {apiVersion: cert-manager.io/v1, kind: Certificate}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet}
    - {apiVersion: v1, kind: Namespace}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute}
    - {apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TLSRoute}
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy}
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: ClientTrafficPolicy}
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: BackendTrafficPolicy}
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyExtensionPolicy}
    - {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyProxy}
    - {apiVersion: gateway.kgateway.dev/v1alpha1, kind: TrafficPolicy}
    - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway}
    - {apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant}
    - {apiVersion: v1, kind: Service}
    - {apiVersion: cfgate.io/v1alpha1, kind: CloudflareAccessPolicy}
