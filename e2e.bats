#!/usr/bin/env bats
# The annotated module under the real kwctl. Run with `make e2e-tests`.

bats_require_minimum_version 1.5.0

DATA=test_data/e2e

setup() {
  command -v kwctl >/dev/null || skip "kwctl is not on PATH"
  command -v jq >/dev/null || skip "jq is not on PATH"
  cd "$BATS_TEST_DIRNAME" || return
}

# admit REQUEST REPLAY [SETTINGS]
# The empty trust configuration keeps kwctl from contacting Sigstore, and without a backtrace the
# host's errors are the same on every machine.
admit() {
  RUST_BACKTRACE=0 kwctl run \
    --sigstore-trust-config "$DATA/no-sigstore.json" \
    --allow-context-aware \
    --allowed-host-capabilities kubernetes/list_resources_all \
    --replay-host-capabilities-interactions "$DATA/$2.replay.yml" \
    --request-path "$DATA/$1.request.json" \
    --settings-json "${3:-null}" \
    annotated-policy.wasm
}

# expect FILTER JSON: the answer in $output gives that value.
expect() {
  diff <(jq --sort-keys . <<<"$2") <(jq --sort-keys "
    def patch: .patch | if . then @base64d | fromjson else null end;
    def reasons: [.warnings[]? | split(\":\")[0]];
    $1" <<<"$output")
}

ADD_APP='[{"op": "add", "path": "/spec/listeners/1", "value": {
  "name": "auto-app-app-example-com", "hostname": "app.example.com", "port": 443, "protocol": "HTTPS",
  "tls": {"mode": "Terminate", "certificateRefs": [{"group": "", "kind": "Secret", "name": "app-tls"}]},
  "allowedRoutes": {"namespaces": {"from": "Same"}}
}}]'

@test "the metadata is what kwctl annotate would write" {
  kwctl annotate -m metadata.yml -u README.md -o "$BATS_TEST_TMPDIR/by-kwctl.wasm" policy.wasm
  kwctl inspect -o yaml "$BATS_TEST_TMPDIR/by-kwctl.wasm" | grep -v io.kubewarden.kwctl: >"$BATS_TEST_TMPDIR/expected"
  grep -qx "protocolVersion: v1" "$BATS_TEST_TMPDIR/expected"
  kwctl inspect -o yaml annotated-policy.wasm | diff "$BATS_TEST_TMPDIR/expected" -
}

# readme LANGUAGE: that block of the README's section on kwctl.
readme() {
  awk -v start="\`\`\`$1" '/^## / { here = /kwctl/ } /^```$/ { on = 0 } on; here && $0 == start { on = 1 }' README.md
}

@test "the README's kwctl command prints what it shows" {
  run -0 --separate-stderr bash -euo pipefail -c "$(readme sh)"
  [[ -n $output && $output == "$(readme text)" ]]
}

@test "a new Gateway gains a listener for its Certificate" {
  run -0 --separate-stderr admit create local
  expect '[.allowed, reasons]' '[true, []]'
  expect patch "$ADD_APP"
}

@test "a Gateway that is up to date is not mutated" {
  run -0 --separate-stderr admit refresh local
  expect '[.allowed, patch, reasons]' '[true, null, []]'
}

@test "a tenant without consent gets a warning and no listener" {
  run -0 --separate-stderr admit create tenant
  expect '[.allowed, patch, reasons]' '[true, null, ["NamespaceNotAllowed"]]'
}

@test "a tenant with consent gets a listener, and its missing grant is named" {
  run -0 --separate-stderr admit create tenant '{"allowedNamespaces": ["shop"]}'
  expect '[.allowed, reasons]' '[true, ["MissingReferenceGrant"]]'
  expect 'patch | map(.value.tls.certificateRefs)' \
    '[[{"group": "", "kind": "Secret", "name": "web-tls", "namespace": "shop"}]]'
}

@test "a bad option annotation rejects the write" {
  run -0 --separate-stderr admit bad-port local
  expect '[.allowed, patch]' '[false, null]'
  expect .status.message \
    '"InvalidAnnotation: gateway-cert-operator.io/port has \"https\". Use a whole number from 1 to 65535."'
}

@test "a failed lookup puts back the listener that a replace lacks" {
  run -0 --separate-stderr admit replace outage
  expect '[.allowed, reasons]' '[true, ["LookupFailed"]]'
  expect '.warnings[0] | split(": ")[-1]' '"connection refused"'
  expect patch "$ADD_APP"
}

@test "a failed check warns, and under deny rejects" {
  run -0 --separate-stderr admit shoot local
  expect '[.allowed, patch, reasons]' '[true, null, ["PurposeNotAllowed"]]'
  run -0 --separate-stderr admit shoot local '{"checks": "deny"}'
  expect '[.allowed, (.status.message | split(":")[0])]' '[false, "PurposeNotAllowed"]'
}

@test "bad settings are refused by name" {
  run -1 admit create local '{"port": 0}'
  # kwctl gives this verdict as text.
  output=$(jq --raw-input --slurp . <<<"$output")
  expect 'match("InvalidSettings: .*").string' \
    '"InvalidSettings: port has \"0\". Use a whole number from 1 to 65535."'
}
