# What the Gardener extension gives each shoot. `make gardener` puts it in the extension's chart, with kube-system for
# its namespace: gardener-resource-manager cannot read any other of ours. See docs/guides/gardener.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../standalone
components:
  - ../../deploy/certificates
patches:
  - target: {kind: Namespace}
    patch: |
      {$patch: delete, kind: Namespace, metadata: {name: each}}
  # The extension issues the server's certificate.
  - target: {group: cert-manager.io}
    patch: |
      {$patch: delete, kind: Certificate, metadata: {name: each}}
  - target: {kind: "(Mutating|Validating)WebhookConfiguration"}
    patch: |
      - {op: remove, path: /metadata/annotations}
  # These labels are for a shoot whose kube-system denies all other traffic.
  - target: {kind: Deployment}
    patch: |
      kind: Deployment
      metadata: {name: each}
      spec:
        template:
          metadata:
            labels:
              networking.gardener.cloud/to-apiserver: allowed
              networking.gardener.cloud/to-dns: allowed
          spec: {priorityClassName: gardener-shoot-system-600}
  - target: {kind: Deployment, name: gateway-cert-server}
    patch: |
      kind: Deployment
      metadata: {name: gateway-cert-server}
      spec:
        template:
          metadata:
            labels:
              networking.gardener.cloud/from-seed: allowed
              networking.gardener.cloud/to-public-networks: allowed
