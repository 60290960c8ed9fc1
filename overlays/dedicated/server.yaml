apiVersion: v1
kind: ServiceAccount
metadata:
  name: gateway-cert-dedicated
  # That of Kubewarden, which runs every policy server there. On Rancher it is cattle-kubewarden-system.
  namespace: kubewarden
---
apiVersion: policies.kubewarden.io/v1
kind: PolicyServer
metadata:
  name: gateway-cert
spec:
  # Use the version of your Kubewarden.
  image: ghcr.io/kubewarden/adm-controller/policy-server:v1.37.2
  replicas: 2
  maxUnavailable: 1
  serviceAccountName: gateway-cert-dedicated
  requests: {cpu: 50m, memory: 256Mi}
  limits: {memory: 1Gi}
  # The default is the node's CPUs, and each worker has a request's objects in memory.
  env: [{name: KUBEWARDEN_WORKERS, value: "4"}]
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {kubewarden/policy-server: gateway-cert}}
