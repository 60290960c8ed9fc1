# deploy/, for a cluster with no Kubewarden. The module and the settings are in policies.yml. See docs/guides/hosting.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: gateway-cert-policy
resources:
  - ../../deploy
  - rbac.yaml
  - certificates.yaml
  - server.yaml
  - webhooks.yaml
configMapGenerator:
  - name: gateway-cert-policy
    namespace: gateway-cert-system
    files: [policies.yml, sources.yml]
    # The companion and the command find it by its name.
    options: {disableNameSuffixHash: true}
patches:
  - target: {kind: ClusterAdmissionPolicy}
    patch: |
      {$patch: delete, kind: ClusterAdmissionPolicy, metadata: {name: each}}
  - target: {kind: ClusterRoleBinding, name: gateway-cert-policy}
    patch: |
      - {op: replace, path: /metadata/name, value: gateway-cert-standalone}
      - {op: replace, path: /subjects/0/name, value: gateway-cert-standalone}
      - {op: replace, path: /subjects/0/namespace, value: gateway-cert-system}
  - target: {kind: ClusterRole, name: gateway-cert-companion}
    patch: |
      - {op: test, path: /rules/11/resources/0, value: clusteradmissionpolicies}
      - {op: remove, path: /rules/11}
  - target: {kind: Deployment, name: gateway-cert}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/1, value: --policy-namespace=gateway-cert-system}
replacements:
  - source: {kind: ConfigMap, name: gateway-cert-policy, fieldPath: "data.[policies.yml]"}
    targets:
      - select: {kind: Deployment, name: gateway-cert-server}
        fieldPaths: ["spec.template.metadata.annotations.[gateway-cert-operator.io/policies]"]
  - source: {kind: ConfigMap, name: gateway-cert-policy, fieldPath: "data.[sources.yml]"}
    targets:
      - select: {kind: Deployment, name: gateway-cert-server}
        fieldPaths: ["spec.template.metadata.annotations.[gateway-cert-operator.io/sources]"]
