name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  target:
    runs-on: ubuntu-24.04
    outputs:
      registry: ${{ steps.target.outputs.registry }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        id: target
        run: |
          grep -Fqx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml || {
            echo "::error::The tag is not the version in Cargo.toml. See docs/internals/releasing.md."
            exit 1
          }
          echo "registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >> "$GITHUB_OUTPUT"

  binaries:
    needs: [ci, target]
    runs-on: ${{ matrix.runner }}
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-musl}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {runner: macos-15, target: x86_64-apple-darwin}
          - {runner: macos-15, target: aarch64-apple-darwin}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: |
          rustup toolchain install 1.95 --profile minimal --target "$TARGET"
          rustup default 1.95
          case "$TARGET" in
            *-musl) make "binary-$TARGET" ;;
            *) cargo build --locked --release --package gateway-cert --target "$TARGET" ;;
          esac
          tar -czf "gateway-cert-$TARGET.tar.gz" LICENSE -C "target/$TARGET/release" gateway-cert kubectl-gateway_cert
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.target }}
          path: gateway-cert-*.tar.gz
          if-no-files-found: error

  publish:
    needs: [binaries, target]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
      # For keyless signing.
      id-token: write
    env:
      REGISTRY: ${{ needs.target.outputs.registry }}
      SOURCE_URL: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: "*-{linux-musl,darwin}"
          merge-multiple: true
          path: assets

      - name: Make an SBOM of the module and of the command
        run: |
          cargo install --locked cargo-cyclonedx@0.5.10
          cargo cyclonedx --format json --spec-version 1.5 --target wasm32-wasip1
          cp gateway-cert-policy.cdx.json assets
          cargo cyclonedx --format json --spec-version 1.5 --target x86_64-unknown-linux-musl
          cp crates/cli/gateway-cert.cdx.json assets

      - name: Push the image, the module and the charts
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          oras login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          for pair in amd64:x86_64 arm64:aarch64; do
            mkdir -p "binaries/${pair%:*}"
            tar -xzf "assets/gateway-cert-${pair#*:}-unknown-linux-musl.tar.gz" -C "binaries/${pair%:*}"
          done
          make push push-gardener artifacthub ARCHS="amd64 arm64" BINARIES=binaries
          cp annotated-policy.wasm assets/policy.wasm
          cp target/dist/*.tgz target/dist/artifacthub-pkg.yml target/dist/extension.yaml assets

      - name: Sign
        run: |
          pinned() { echo "$REGISTRY/$1@$(oras resolve "$REGISTRY/$1:$2")"; }
          module=$(pinned gateway-cert-policy "$GITHUB_REF_NAME")
          image=$(pinned gateway-cert "$GITHUB_REF_NAME")
          chart=$(pinned charts/gateway-cert-policy "${GITHUB_REF_NAME#v}")
          extension=$(pinned charts/gardener-extension-gateway-cert "${GITHUB_REF_NAME#v}")
          cosign sign --yes "$module" "$image" "$chart" "$extension"
          # Kubewarden signs its own policies in the older format too.
          cosign sign --yes --new-bundle-format=false --use-signing-config=false "$module"
          cosign attest --yes --type cyclonedx --predicate assets/gateway-cert-policy.cdx.json "$module"
          cosign attest --yes --type cyclonedx --predicate assets/gateway-cert.cdx.json "$image"
          (cd assets && sha256sum -- *) > SHA256SUMS
          cosign sign-blob --yes --bundle SHA256SUMS.sigstore.json SHA256SUMS

      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes assets/* SHA256SUMS*
