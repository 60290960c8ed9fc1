name: CI

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: lint
            run: make fmt lint && shellcheck .ci/run .ci/unpack ./*.bats && actionlint
          - name: module
            run: make test demo e2e-tests
          - name: release
            run: make test-release
          - name: cluster
            run: make test-cluster test-cluster-oldest
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
          # `cargo install --git` cannot fetch from a shallow clone.
          fetch-depth: 0
      - uses: ./.github/actions/tools
      - name: Fail rather than skip a case for want of a tool
        run: hash bats crane docker-registry etcd helm jq kube-apiserver kube-controller-manager kubectl kwctl oras promtool script traefik
      - name: Let the test of the image change its root
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: ${{ matrix.run }}
