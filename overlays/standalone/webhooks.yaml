# Those that Kubewarden would write for the policies in deploy/, which give the reasons.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: gateway-cert-policy
  annotations:
    cert-manager.io/inject-ca-from: gateway-cert-system/gateway-cert-server
webhooks:
  - name: gateway-cert-policy.gateway-cert-operator.io
    clientConfig:
      service: {namespace: gateway-cert-system, name: gateway-cert-server, port: 8443, path: /validate/gateway-cert-policy}
    sideEffects: None
    admissionReviewVersions: [v1]
    rules:
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: [v1, v1beta1]
        resources: [gateways]
        operations: [CREATE, UPDATE]
    # A later webhook may change the options or the listeners.
    reinvocationPolicy: IfNeeded
    failurePolicy: Fail
    timeoutSeconds: 25
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: gateway-cert-policy-attach
  annotations:
    cert-manager.io/inject-ca-from: gateway-cert-system/gateway-cert-server
webhooks:
  - name: gateway-cert-policy-attach.gateway-cert-operator.io
    clientConfig:
      service: {namespace: gateway-cert-system, name: gateway-cert-server, port: 8443, path: /validate/gateway-cert-policy-attach}
    sideEffects: None
    admissionReviewVersions: [v1]
    rules:
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: [v1, v1beta1]
        resources: [httproutes, grpcroutes]
        operations: [CREATE, UPDATE]
    matchConditions:
      - name: is-on-a-gateway
        expression: >-
          [object, oldObject].exists(route, route != null && route.metadata.?annotations[?'gateway-cert-operator.io/parent-refs'].hasValue()) ||
          !object.metadata.?annotations[?'gateway-cert-operator.io/via-gateway'].hasValue() &&
          object.spec.?parentRefs.orValue([]).exists(parent, parent.kind == 'Gateway')
      - name: is-a-nudge-or-a-change
        expression: >-
          request.options.?fieldManager.orValue('') == 'gateway-cert' ||
          oldObject == null || object.spec != oldObject.spec || ['labels', 'annotations'].exists(field, [object, oldObject].exists(version,
          version.metadata[?field].orValue({}).exists(key, key.matches('^(gateway-cert-operator|(acme[.])?cert-manager|cfgate)[.]io/') &&
          object.metadata[?field][?key] != oldObject.metadata[?field][?key])))
    reinvocationPolicy: IfNeeded
    failurePolicy: Ignore
    timeoutSeconds: 10
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: gateway-cert-policy-checks
  annotations:
    cert-manager.io/inject-ca-from: gateway-cert-system/gateway-cert-server
webhooks:
  - name: gateway-cert-policy-checks.gateway-cert-operator.io
    clientConfig:
      service: {namespace: gateway-cert-system, name: gateway-cert-server, port: 8443, path: /validate/gateway-cert-policy-checks}
    sideEffects: None
    admissionReviewVersions: [v1]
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
      - name: has-something-to-check
        expression: >-
          request.userInfo.username != 'system:serviceaccount:gateway-cert-system:gateway-cert' &&
          (request.resource.resource != 'certificates' || object.metadata.?annotations[?'gateway-cert-operator.io/gateway-name'].hasValue()) &&
          (request.resource.resource != 'namespaces' || object.metadata.labels != oldObject.metadata.labels)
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
      - name: changes-an-object-on-a-gateway
        expression: >-
          request.resource.group != 'gateway.networking.k8s.io' || object == null ||
          (has(object.spec.parentRef) || object.spec.?parentRefs.orValue([]).exists(parent, parent.kind in ['Gateway', 'ListenerSet'])) && (
          oldObject == null || object.spec != oldObject.spec || ['labels', 'annotations'].exists(field, [object, oldObject].exists(version,
          version.metadata[?field].orValue({}).exists(key, key.matches('^(gateway-cert-operator|(acme[.])?cert-manager|cfgate)[.]io/') &&
          object.metadata[?field][?key] != oldObject.metadata[?field][?key]))))
    failurePolicy: Ignore
    timeoutSeconds: 10
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: gateway-cert-policy-routes
  annotations:
    cert-manager.io/inject-ca-from: gateway-cert-system/gateway-cert-server
webhooks:
  - name: gateway-cert-policy-routes.gateway-cert-operator.io
    clientConfig:
      service: {namespace: gateway-cert-system, name: gateway-cert-server, port: 8443, path: /validate/gateway-cert-policy-routes}
    sideEffects: None
    admissionReviewVersions: [v1]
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
    matchConditions:
      - name: has-something-to-check
        expression: >-
          request.userInfo.username != 'system:serviceaccount:gateway-cert-system:gateway-cert' &&
          (request.resource.resource != 'certificates' || object.metadata.?annotations[?'gateway-cert-operator.io/gateway-name'].hasValue()) &&
          (request.resource.resource != 'namespaces' || object.metadata.labels != oldObject.metadata.labels)
      - name: can-take-a-hostname
        expression: >-
          request.resource.resource == 'namespaces' ?
          !(request.name in ['kube-system', 'gateway-cert-system']) && oldObject.metadata.labels.exists(key, object.metadata.labels[?key] != oldObject.metadata.labels[?key]) :
          request.resource.resource == 'certificates' ?
          (oldObject == null || object.spec != oldObject.spec || ['name', 'namespace'].exists(key,
          object.metadata.?annotations[?'gateway-cert-operator.io/gateway-' + key] != oldObject.metadata.?annotations[?'gateway-cert-operator.io/gateway-' + key])) &&
          object.metadata.?annotations[?'gateway-cert-operator.io/gateway-name'].orValue('').split(',').exists(entry, request.namespace !=
          (entry.contains('/') ? entry.split('/')[0].trim() : object.metadata.?annotations[?'gateway-cert-operator.io/gateway-namespace'].orValue(request.namespace))) :
          request.resource.group == 'gateway.networking.k8s.io' && object != null && (oldObject == null || object.spec != oldObject.spec) &&
          (has(object.spec.parentRef) ? [object.spec.parentRef] : object.spec.?parentRefs.orValue([])).exists(parent,
          parent.kind == 'ListenerSet' || (parent.kind == 'Gateway' && parent.?namespace.orValue(request.namespace) != request.namespace))
    failurePolicy: Fail
    timeoutSeconds: 10
