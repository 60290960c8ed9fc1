# Publishing. REGISTRY is a host and perhaps a path. PLAIN_HTTP=1 is for a registry without TLS.
override REGISTRY := $(patsubst %/,%,$(patsubst oci://%,%,$(patsubst registry://%,%,$(REGISTRY))))
export REGISTRY
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
DIST := $(CARGO_TARGET_DIR)/dist
TRANSPORT := $(if $(filter 1 true,$(PLAIN_HTTP)),--plain-http)
# The policy server must be told that too, or it cannot pull the module.
PLAIN_HOST := $(if $(TRANSPORT),'$${REGISTRY%%/*}')
INSECURE := $(if $(TRANSPORT),--insecure)

# The image's architectures. Its binaries are built, unless BINARIES is a folder that has ARCH/gateway-cert for each.
ARCHS ?= $(if $(filter aarch64 arm64,$(shell uname -m)),arm64,amd64)
musl = $(subst amd64,x86_64,$(subst arm64,aarch64,$(1)))-unknown-linux-musl
binary = $(if $(BINARIES),$(BINARIES)/$(1),$(CARGO_TARGET_DIR)/$(call musl,$(1))/release)
IMAGE = $$REGISTRY/gateway-cert:v$(VERSION)

# What the module says of itself besides metadata.yml. SOURCE_URL is the address of the repository.
ANNOTATIONS := $(if $(REGISTRY),"io.kubewarden.policy.ociUrl=$$REGISTRY/gateway-cert-policy") \
	$(if $(SOURCE_URL),$(foreach key,source url,"io.kubewarden.policy.$(key)=$$SOURCE_URL"))

.PHONY: push push-image push-gardener binaries chart gardener artifacthub registry

# The chart goes last, so that none points at a module or an image that is not there.
push: registry need-crane need-helm need-oras annotated-policy.wasm chart push-image
	printf '{}' > $(DIST)/config.json
	oras push $(TRANSPORT) "$$REGISTRY/gateway-cert-policy:v$(VERSION)" \
		$(if $(SOURCE_URL),--annotation "org.opencontainers.image.source=$$SOURCE_URL") \
		--config $(DIST)/config.json:application/vnd.wasm.config.v1+json \
		annotated-policy.wasm:application/vnd.wasm.content.layer.v1+wasm
	helm push $(TRANSPORT) $(DIST)/gateway-cert-policy-$(VERSION).tgz "oci://$$REGISTRY/charts"

push-image: registry need-crane $(ARCHS:%=push-image-%)
	crane index append $(INSECURE) --tag "$(IMAGE)" $(ARCHS:%=--manifest "$(IMAGE)-%")

# One layer, with the binary alone.
push-image-%: binaries
	mkdir -p $(DIST)/$* && install -m 755 "$(call binary,$*)/gateway-cert" $(DIST)/$*
	COPYFILE_DISABLE=1 tar --create --file $(DIST)/$*.tar --owner=0 --group=0 --directory $(DIST)/$* gateway-cert
	crane append $(INSECURE) --oci-empty-base --new_layer $(DIST)/$*.tar --new_tag "$(IMAGE)-$*"
	crane mutate $(INSECURE) "$(IMAGE)-$*" --set-platform linux/$* --user 65532:65532 --exposed-ports 8080/tcp \
		--entrypoint /gateway-cert --cmd controller $(if $(SOURCE_URL),--label "org.opencontainers.image.source=$$SOURCE_URL")

binaries: $(if $(BINARIES),,$(foreach arch,$(ARCHS),binary-$(call musl,$(arch))))

# Rust brings musl and a linker. ring's C code needs neither, so for this machine's architecture Linux's own compiler does.
binary-%: rust-target-%
	compiler=$$(printenv CC_$(subst -,_,$*) || { test "$$(uname -m)-$$(uname -s)" = "$(firstword $(subst -, ,$*))-Linux" && echo cc; }) || { \
		echo "error: set CC_$(subst -,_,$*) to a C compiler for $*, or BINARIES to a folder with ARCH/gateway-cert" >&2; exit 2; }; \
	CC_$(subst -,_,$*)="$$compiler" CFLAGS_$(subst -,_,$*)=-U_FORTIFY_SOURCE \
		cargo build --locked --release --package gateway-cert --bins --target $* --config 'target.$*.linker="rust-lld"'

push-gardener: gardener
	helm push $(TRANSPORT) $(DIST)/gardener-extension-gateway-cert-$(VERSION).tgz "oci://$$REGISTRY/charts"

# The extension's chart, and the Extension that registers it.
gardener: registry need-helm need-kubectl
	rm -rf $(DIST)/gardener && mkdir -p $(DIST) && cp -R deploy/gardener/chart $(DIST)/gardener && mkdir $(DIST)/gardener/files
	kubectl kustomize overlays/gardener --output $(DIST)/shoot.yaml
	sed -e 's/gateway-cert-system/kube-system/g' -e "s/insecure_sources: \[\]/insecure_sources: [$(PLAIN_HOST)]/" \
		$(DIST)/shoot.yaml > $(DIST)/gardener/files/shoot.yaml
	sed "s|^registry: .*|registry: \"$$REGISTRY\"|" deploy/gardener/chart/values.yaml > $(DIST)/gardener/values.yaml
	helm package $(DIST)/gardener --destination $(DIST)
	sed -e 1d -e "s|registry.example.com|$$REGISTRY|" deploy/gardener/extension.yaml > $(DIST)/extension.yaml

# The chart, with REGISTRY as its default.
chart: registry need-helm
	rm -rf $(DIST)/chart && mkdir -p $(DIST) && cp -R deploy/chart $(DIST)/chart && cp LICENSE $(DIST)/chart
	sed -e "s|^registry: .*|registry: \"$$REGISTRY\"|" -e "s/insecureSources: \[\]/insecureSources: [$(PLAIN_HOST)]/" \
		deploy/chart/values.yaml > $(DIST)/chart/values.yaml
	helm package $(DIST)/chart --destination $(DIST)

artifacthub: registry
	mkdir -p $(DIST)
	sed -e 1d -e "s|registry.example.com|$$REGISTRY|" -e "s|^createdAt: .*|createdAt: $$(date -u +%FT%TZ)|" \
		artifacthub-pkg.yml > $(DIST)/artifacthub-pkg.yml
	$(if $(SOURCE_URL),printf 'homeURL: %s\nlinks:\n- name: source\n  url: %s\n' "$$SOURCE_URL" "$$SOURCE_URL" >> $(DIST)/artifacthub-pkg.yml)

registry:
	@echo "$$REGISTRY" | grep -Eqx '[a-z0-9][a-z0-9.-]*(:[0-9]+)?(/[a-z0-9._-]+)*' || { \
		echo 'error: set REGISTRY to a host and perhaps a path, in lower case, as in REGISTRY=registry.example.com/platform' >&2; exit 2; }

need-%:
	@command -v $* >/dev/null || { \
		echo "error: $* is not on PATH. Install it, and log in with it if the registry asks for that" >&2; exit 2; }
