apiVersion: v2
name: gardener-extension-gateway-cert
description: Installs gateway-cert-policy in the shoots of a Gardener seed
type: application
version: 0.1.0
appVersion: 0.1.0
