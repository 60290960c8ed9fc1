# deploy/, on a PolicyServer of its own. See docs/guides/hosting.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: gateway-cert-policy
resources:
  - ../../deploy
  - server.yaml
patches:
  - target: {kind: ClusterAdmissionPolicy}
    patch: |
      - {op: add, path: /spec/policyServer, value: gateway-cert}
  # A policy cannot change its server. With names of their own, these can run beside the shared ones during a move.
  - target: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy}
    patch: |
      - {op: replace, path: /metadata/name, value: gateway-cert-dedicated}
  - target: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy-attach}
    patch: |
      - {op: replace, path: /metadata/name, value: gateway-cert-dedicated-attach}
  - target: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy-checks}
    patch: |
      - {op: replace, path: /metadata/name, value: gateway-cert-dedicated-checks}
  - target: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy-routes}
    patch: |
      - {op: replace, path: /metadata/name, value: gateway-cert-dedicated-routes}
  - target: {kind: ClusterAdmissionPolicy, name: gateway-cert-policy-settings}
    patch: |
      - {op: replace, path: /metadata/name, value: gateway-cert-dedicated-settings}
  - target: {kind: ClusterRoleBinding, name: gateway-cert-policy}
    patch: |
      - {op: replace, path: /metadata/name, value: gateway-cert-dedicated}
      - {op: replace, path: /subjects/0/name, value: gateway-cert-dedicated}
  - target: {kind: ClusterRole, name: gateway-cert-companion}
    patch: |
      - {op: replace, path: /rules/11/resourceNames/0, value: gateway-cert-dedicated}
  - target: {kind: Deployment, name: gateway-cert}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/1, value: --policy=gateway-cert-dedicated}
replacements:
  - source: {kind: ServiceAccount, name: gateway-cert-dedicated, fieldPath: metadata.namespace}
    targets: [{select: {kind: ClusterRoleBinding, name: gateway-cert-dedicated}, fieldPaths: [subjects.0.namespace]}]
