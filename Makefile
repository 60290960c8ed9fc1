TARGET := wasm32-wasip1
export CARGO_TARGET_DIR ?= target
FILES ?= test_data/demo/gateway.yaml test_data/demo/certificates.yaml
CRD_DIR ?= $(CARGO_TARGET_DIR)/crds
GATEWAY_API ?= gateway-api
VERSION_CASES := a_gateway_follows_its_certificates server_side_apply an_accepted_foreign_claim \
	the_api_server_adds_nothing authors_are_warned plan_foretells a_hand_written_listener without_its_roles
PARTS ?= guest floods server companion sets routes tenants bulk commands peers

.PHONY: bench demo test test-cluster test-cluster-oldest test-release e2e-tests fmt lint clean wasm-target

# Cargo knows what is stale, so it is always asked; the copy changes only when the module does.
# The planner is optimised for size here alone, and the linker drops the padding of each index. That
# keeps the module under its limit.
policy.wasm: wasm-target
	cargo rustc --locked --release --target $(TARGET) --config 'profile.release.package.gateway-cert-planner.opt-level="s"' \
		-- -Clink-arg=--compress-relocations
	@built="$(CARGO_TARGET_DIR)/$(TARGET)/release/gateway_cert_policy.wasm"; \
	cmp -s "$$built" $@ || cp "$$built" $@

# It also depends on variables, so it is always made again.
annotated-policy.wasm: policy.wasm wasm-target
	cargo run --locked --quiet --package gateway-cert-annotate -- $< metadata.yml README.md $@ $(ANNOTATIONS)

# Alone, its package needs no wasmtime. Nobody debugs it, so it also goes without what that would take.
demo: policy.wasm
	cargo build --locked --package gateway-cert-testbed --bin demo --config profile.dev.debug=false --config profile.dev.incremental=false
	@"$(CARGO_TARGET_DIR)/debug/demo" $< $(FILES)

test: policy.wasm
	cargo test --locked --workspace

# The whole workspace is built, for the companion's binary and so that nothing is compiled twice. The cases push the static one.
test-cluster: annotated-policy.wasm binaries $(addprefix $(CRD_DIR)/,gateway-api $(GATEWAY_API) cert-manager kubewarden)
	cargo test --locked --workspace --no-run
	CRD_DIR="$(abspath $(CRD_DIR))" GATEWAY_API="$(GATEWAY_API)" CASES="$(CASES)" \
		cargo test --locked --workspace --test cluster

# The cases that store each kind, or that ask which kinds and versions the cluster has.
test-cluster-oldest:
	$(MAKE) test-cluster GATEWAY_API=gateway-api-v1.2 CASES="$(VERSION_CASES)"

# The modules are built for release, and the companion is the image's. Of what drives them only wasmtime need be,
# since a guest calls it for each copy of memory.
bench: annotated-policy.wasm $(addprefix $(CRD_DIR)/,gateway-api cert-manager kubewarden)
	cargo build --locked --release --target $(TARGET) --package gateway-cert-yardsticks --examples
	mkdir -p "$(CARGO_TARGET_DIR)/bench" && cp $< "$(CARGO_TARGET_DIR)/bench/policy.wasm"
	for name in floor plain_port; do \
		cargo run --locked --quiet --package gateway-cert-annotate -- \
			"$(CARGO_TARGET_DIR)/$(TARGET)/release/examples/$$name.wasm" metadata.yml README.md \
			"$(CARGO_TARGET_DIR)/bench/$$name.wasm" || exit; \
	done
	$(if $(filter companion sets routes tenants commands peers,$(PARTS)),$(MAKE) binaries)
	CRD_DIR="$(abspath $(CRD_DIR))" COMPANION="$(abspath $(call binary,$(firstword $(ARCHS))))/gateway-cert" \
		cargo test --locked --workspace --bench scale \
		--config profile.dev.package.wasmtime.opt-level=2 --config profile.dev.package.wasmtime.debug-assertions=false -- $(PARTS)

e2e-tests: annotated-policy.wasm
	bats e2e.bats

# The first line builds the demo and the command as `make test` has, so nothing is compiled twice.
test-release: policy.wasm binaries
	cargo test --locked --workspace --no-run
	bats release.bats

fmt:
	cargo fmt --all --check

# The test bed embeds wasmtime and the others open sockets, so they build for the host alone.
lint: wasm-target
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --workspace --all-targets --exclude gateway-cert-testbed --exclude gateway-cert \
		--exclude gateway-cert-edge --exclude gateway-cert-gardener --exclude gateway-cert-cloudflare-stand-in --target $(TARGET) -- -D warnings

clean:
	cargo clean
	rm -f policy.wasm annotated-policy.wasm

wasm-target: rust-target-$(TARGET)

rust-target-%:
	@test -d "$$(rustc --print target-libdir --target $*)" || rustup target add $*

include deploy/publish.mk test_data/crds.mk
