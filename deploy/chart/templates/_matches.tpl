{{/* Which writes go to each policy. The policies in deploy/ give the reasons. */}}

{{- define "gateway-cert.tenantRules" -}}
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
{{- end }}

{{- define "gateway-cert.hasSomethingToCheck" -}}
request.userInfo.username != 'system:serviceaccount:{{ .Release.Namespace }}:gateway-cert' &&
(request.resource.resource != 'certificates' || object.metadata.?annotations[?'gateway-cert-operator.io/gateway-name'].hasValue()) &&
(request.resource.resource != 'namespaces' || object.metadata.labels != oldObject.metadata.labels)
{{- end }}

{{- define "gateway-cert.canTakeAHostname" -}}
request.resource.resource == 'namespaces' ?
!(request.name in ['kube-system', '{{ .Release.Namespace }}']) && oldObject.metadata.labels.exists(key, object.metadata.labels[?key] != oldObject.metadata.labels[?key]) :
request.resource.resource == 'certificates' ?
(oldObject == null || object.spec != oldObject.spec || ['name', 'namespace'].exists(key,
object.metadata.?annotations[?'gateway-cert-operator.io/gateway-' + key] != oldObject.metadata.?annotations[?'gateway-cert-operator.io/gateway-' + key])) &&
object.metadata.?annotations[?'gateway-cert-operator.io/gateway-name'].orValue('').split(',').exists(entry, request.namespace !=
(entry.contains('/') ? entry.split('/')[0].trim() : object.metadata.?annotations[?'gateway-cert-operator.io/gateway-namespace'].orValue(request.namespace))) :
request.resource.group == 'gateway.networking.k8s.io' && object != null && (oldObject == null || object.spec != oldObject.spec) &&
(has(object.spec.parentRef) ? [object.spec.parentRef] : object.spec.?parentRefs.orValue([])).exists(parent,
parent.kind == 'ListenerSet' || (parent.kind == 'Gateway' && parent.?namespace.orValue(request.namespace) != request.namespace))
{{- end }}

{{- define "gateway-cert.changesWhatIsRead" -}}
oldObject == null || object.spec != oldObject.spec || ['labels', 'annotations'].exists(field, [object, oldObject].exists(version,
version.metadata[?field].orValue({}).exists(key, key.matches('^(gateway-cert-operator|(acme[.])?cert-manager|cfgate)[.]io/') &&
object.metadata[?field][?key] != oldObject.metadata[?field][?key])))
{{- end }}

{{- define "gateway-cert.changesAnObjectOnAGateway" -}}
request.resource.group != 'gateway.networking.k8s.io' || object == null ||
(has(object.spec.parentRef) || object.spec.?parentRefs.orValue([]).exists(parent, parent.kind in ['Gateway', 'ListenerSet'])) && (
{{ include "gateway-cert.changesWhatIsRead" . }})
{{- end }}

{{- define "gateway-cert.isOnAGateway" -}}
[object, oldObject].exists(route, route != null && route.metadata.?annotations[?'gateway-cert-operator.io/parent-refs'].hasValue()) ||
!object.metadata.?annotations[?'gateway-cert-operator.io/via-gateway'].hasValue() &&
object.spec.?parentRefs.orValue([]).exists(parent, parent.kind == 'Gateway')
{{- end }}

{{- define "gateway-cert.isANudgeOrAChange" -}}
request.options.?fieldManager.orValue('') == 'gateway-cert' ||
{{ include "gateway-cert.changesWhatIsRead" . }}
{{- end }}
