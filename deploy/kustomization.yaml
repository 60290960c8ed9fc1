apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: gateway-cert-policy
resources:
  - rbac.yaml
  - policy.yaml
  # Optional: the policy is complete without it.
  - companion
