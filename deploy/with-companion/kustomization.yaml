# The companion, and what needs it: only the companion ends a grace period, and nudges a route whose hostname has moved.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ../companion
  - attach.yaml
patches:
  - patch: |
      apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata: {name: gateway-cert-policy}
      spec: {settings: {gracePeriodSeconds: 60, attachRoutes: true}}
