# For the garden's runtime cluster. `make gardener` writes a copy with your registry. See docs/guides/gardener.md.
apiVersion: operator.gardener.cloud/v1alpha1
kind: Extension
metadata:
  name: gateway-cert
spec:
  resources:
    - kind: Extension
      type: gateway-cert
      clusterCompatibility: [shoot]
      workerlessSupported: false
      lifecycle:
        # Gateways cannot be written until the policy server has a node.
        reconcile: AfterWorker
        delete: BeforeKubeAPIServer
        migrate: BeforeKubeAPIServer
  deployment:
    extension:
      helm:
        ociRepository:
          ref: registry.example.com/charts/gardener-extension-gateway-cert:0.1.0
