apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: gateway-cert-policy
resources:
  - rbac.yaml
  - policy.yaml
  - chart/files/listeners.yaml
  - chart/files/nesting.yaml
  - chart/files/parents.yaml
  - chart/files/secrets.yaml
  # These two go together.
  - checks.yaml
  - route-checks.yaml
  - settings-check.yaml
components:
  - with-companion
# The values of the setting `only`, for the replacements below. This is not applied.
configMapGenerator:
  - name: only
    literals: [attach=attach, check=check]
    options: {annotations: {config.kubernetes.io/local-config: "true"}}
# The other policies get the first one's module and settings. An empty map cannot be copied, so the patch adds a key that says nothing.
patches:
  - patch: |
      apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata: {name: gateway-cert-policy}
      spec: {settings: {classes: {}}}
replacements:
  - source: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy, fieldPath: spec.module}
    targets:
      - {select: {name: gateway-cert-policy-attach}, fieldPaths: [spec.module]}
      - {select: {name: gateway-cert-policy-checks}, fieldPaths: [spec.module]}
      - {select: {name: gateway-cert-policy-routes}, fieldPaths: [spec.module]}
      - {select: {name: gateway-cert-policy-settings}, fieldPaths: [spec.module]}
      - select: {name: gateway-cert-policy-settings}
        fieldPaths: [spec.matchConditions.0.expression]
        options: {delimiter: '"', index: 1}
  - source: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy, fieldPath: spec.settings}
    targets:
      - {select: {name: gateway-cert-policy-attach}, fieldPaths: [spec.settings]}
      - {select: {name: gateway-cert-policy-checks}, fieldPaths: [spec.settings]}
      - {select: {name: gateway-cert-policy-routes}, fieldPaths: [spec.settings]}
  - source: {kind: ConfigMap, name: only, fieldPath: data.attach}
    targets:
      - {select: {name: gateway-cert-policy-attach}, fieldPaths: [spec.settings.only], options: {create: true}}
  - source: {kind: ConfigMap, name: only, fieldPath: data.check}
    targets:
      - {select: {name: gateway-cert-policy-checks}, fieldPaths: [spec.settings.only], options: {create: true}}
      - {select: {name: gateway-cert-policy-routes}, fieldPaths: [spec.settings.only], options: {create: true}}
  - source: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy, fieldPath: spec.contextAwareResources}
    targets:
      - {select: {name: gateway-cert-policy-attach}, fieldPaths: [spec.contextAwareResources]}
      - {select: {name: gateway-cert-policy-settings}, fieldPaths: [spec.contextAwareResources]}
