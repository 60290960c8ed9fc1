# Gives routes and Services that name an issuer their Certificates. See docs/guides/self-service.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
patches:
  - target: {kind: Deployment, name: gateway-cert}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --certificates-for-routes}
