# The companion, and the grace period, which nothing ends without it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ../companion
patches:
  - patch: |
      apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata: {name: gateway-cert-policy}
      spec: {settings: {gracePeriodSeconds: 60}}
