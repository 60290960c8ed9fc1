# Gives the hostnames of some Gateways their DNSEndpoints. Put your own below. See docs/guides/dns.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
patches:
  - target: {kind: Deployment, name: gateway-cert}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --dns-endpoints=infra/edge}
