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
  - chart/files/secrets.yaml
  # These two go together.
  - checks.yaml
  - route-checks.yaml
  - settings-check.yaml
components:
  - with-companion
# The checks get the policy's module and settings. An empty map cannot be copied, so the patch adds a key that says nothing.
patches:
  - patch: |
      apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata: {name: gateway-cert-policy}
      spec: {settings: {classes: {}}}
replacements:
  - source: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy, fieldPath: spec.module}
    targets:
      - {select: {name: gateway-cert-policy-checks}, fieldPaths: [spec.module]}
      - {select: {name: gateway-cert-policy-routes}, fieldPaths: [spec.module]}
      - {select: {name: gateway-cert-policy-settings}, fieldPaths: [spec.module]}
      - select: {name: gateway-cert-policy-settings}
        fieldPaths: [spec.matchConditions.0.expression]
        options: {delimiter: '"', index: 1}
  - source: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy, fieldPath: spec.settings}
    targets:
      - {select: {name: gateway-cert-policy-checks}, fieldPaths: [spec.settings]}
      - {select: {name: gateway-cert-policy-routes}, fieldPaths: [spec.settings]}
  - source: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy, fieldPath: spec.contextAwareResources}
    targets: [{select: {name: gateway-cert-policy-settings}, fieldPaths: [spec.contextAwareResources]}]
