# Gives annotated Services their HTTPRoutes. See docs/guides/services.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
patches:
  - target: {kind: Deployment, name: gateway-cert}
    # Placeholders: name your Gateway.
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --default-gateway=edge}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --default-gateway-namespace=infra}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --default-section-name=https}
