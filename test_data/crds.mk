# The upstream CRDs for `make test-cluster`. A folder that CRD_DIR already has is used as it is.
UPSTREAM ?= https://raw.githubusercontent.com

gateway_api = $(patsubst %,kubernetes-sigs/gateway-api/$(1)/config/crd/standard/gateway.networking.k8s.io_%.yaml,$(2))
KINDS := gatewayclasses gateways grpcroutes httproutes referencegrants

FILES_gateway-api := $(call gateway_api,v1.6.1,$(KINDS) backendtlspolicies listenersets tlsroutes)
FILES_gateway-api-v1.2 := $(call gateway_api,v1.2.1,$(KINDS))
FILES_cert-manager := cert-manager/cert-manager/v1.21.1/deploy/crds/cert-manager.io_certificates.yaml
FILES_kubewarden := $(patsubst %,kubewarden/kubewarden-controller/v1.36.0-beta.1/charts/kubewarden-crds/templates/crds/policies.kubewarden.io_%.yaml,clusteradmissionpolicies policyservers)

# The folder appears whole or not at all.
$(addprefix $(CRD_DIR)/,gateway-api gateway-api-v1.2 cert-manager kubewarden):
	curl --fail --fail-early --silent --show-error --location --create-dirs --output-dir $@.part \
		--remote-name-all $(addprefix $(UPSTREAM)/,$(FILES_$(@F)))
	mv $@.part $@
