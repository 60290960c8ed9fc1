#!/usr/bin/env bats
# What is shipped: the artifacts on a real registry, the chart, and the installed command.
# Run with `make test-release`.

bats_require_minimum_version 1.5.0

needs() {
  for tool in "$@"; do
    command -v "$tool" >/dev/null || skip "$tool is not on PATH"
  done
}

# same FILTER JSON: the JSON on standard input gives that value.
same() {
  diff <(jq --sort-keys . <<<"$2") <(jq --sort-keys "$1")
}

setup() {
  cd "$BATS_TEST_DIRNAME" || return
  TMP=$BATS_TEST_TMPDIR
  TARGET=$(realpath "${CARGO_TARGET_DIR:-target}")
  VERSION=$(sed -n 's/^version: //p' deploy/chart/Chart.yaml)
  # Nothing here may reach a cluster, or use anyone's credentials or caches.
  export KUBECONFIG=$TMP/none DOCKER_CONFIG=$TMP XDG_CACHE_HOME=$TMP XDG_CONFIG_HOME=$TMP RUST_BACKTRACE=0
  unset REGISTRY SOURCE_URL MAKEFLAGS MAKELEVEL
}

teardown() {
  if [[ -n ${SERVER:-} ]]; then kill "$SERVER"; fi
}

# Pushes to a new registry on a free port of loopback, and sets HOST and MODULE.
push() {
  needs docker-registry crane oras helm jq
  echo '{version: 0.1, storage: {inmemory: {}}, http: {addr: "127.0.0.1:0"}}' >"$TMP/registry.yml"
  docker-registry serve "$TMP/registry.yml" >"$TMP/registry.log" 2>&1 3>&- &
  SERVER=$!
  until HOST=$(grep -Eo 'listening on 127.0.0.1:[0-9]+' "$TMP/registry.log"); do
    kill -0 "$SERVER"
    sleep 0.1
  done
  HOST=${HOST##* }
  MODULE=$HOST/platform/gateway-cert-policy:v$VERSION
  make push REGISTRY="oci://$HOST/platform/" PLAIN_HTTP=1 SOURCE_URL=https://git.example.com/it
}

# A JSON array of the objects on standard input, in order.
objects() {
  kubectl label --local -f - none- -o json | jq --slurp 'sort_by(.kind, .metadata.name)'
}

chart() {
  helm template it deploy/chart -n gateway-cert-system --set registry=registry.example.com "$@"
}

@test "the module comes back from a registry as it was pushed, and admits a Gateway" {
  push
  digest=sha256:$(sha256sum <annotated-policy.wasm | cut -d' ' -f1)
  oras manifest fetch --plain-http "$MODULE" |
    same '[.config.mediaType, .config.size, (.layers[] | .mediaType, .digest)]' \
      "[\"application/vnd.wasm.config.v1+json\", 2, \"application/vnd.wasm.content.layer.v1+wasm\", \"$digest\"]"

  oras pull --plain-http "$MODULE" --output "$TMP/pulled"
  cmp annotated-policy.wasm "$TMP/pulled/annotated-policy.wasm"
  run -0 "$TARGET/debug/demo" "$TMP/pulled/annotated-policy.wasm" test_data/demo
  [[ ${lines[2]} == "+ auto-app-app-example-com: HTTPS app.example.com:443, Secret app-tls" ]]
}

@test "kwctl pulls, inspects and runs what was pushed" {
  needs kwctl
  push
  echo "insecure_sources: ['$HOST']" >"$TMP/sources.yml"
  sources=(--sources-path "$TMP/sources.yml")
  no_sigstore=(--sigstore-trust-config test_data/e2e/no-sigstore.json)

  kwctl pull "${sources[@]}" "${no_sigstore[@]}" --output-path "$TMP/pulled.wasm" "registry://$MODULE"
  cmp annotated-policy.wasm "$TMP/pulled.wasm"

  run -0 --separate-stderr kwctl run "${sources[@]}" "${no_sigstore[@]}" --allow-context-aware \
    --allowed-host-capabilities kubernetes/list_resources_all \
    --replay-host-capabilities-interactions test_data/e2e/local.replay.yml \
    --request-path test_data/e2e/create.request.json "registry://$MODULE"
  same '[.allowed, (.patch | @base64d | fromjson | .[].value.hostname)]' '[true, "app.example.com"]' <<<"$output"

  kwctl inspect "${sources[@]}" -o yaml "registry://$MODULE" >"$TMP/inspected"
  grep -Fx "  io.kubewarden.policy.ociUrl: ${MODULE%:*}" "$TMP/inspected"
  grep -Fx "  io.kubewarden.policy.source: https://git.example.com/it" "$TMP/inspected"
}

@test "the pushed chart points at the registry that it came from" {
  needs kubectl
  push
  oras manifest fetch --plain-http "$HOST/platform/charts/gateway-cert-policy:$VERSION" |
    same .config.mediaType '"application/vnd.cncf.helm.config.v1+json"'
  helm pull --plain-http "oci://$HOST/platform/charts/gateway-cert-policy" --destination "$TMP"
  helm template it "$TMP/gateway-cert-policy-$VERSION.tgz" | objects |
    same '[.[].spec | .module // .template.spec.containers[0].image // empty]' \
      "[\"registry://$MODULE\", \"registry://$MODULE\", \"registry://$MODULE\", \"registry://$MODULE\", \"registry://$MODULE\", \"$HOST/platform/gateway-cert:v$VERSION\"]"
}

@test "a chart that was pushed without TLS lets its policy server pull without" {
  needs kubectl
  push
  helm template it --plain-http "oci://$HOST/platform/charts/gateway-cert-policy" --set policy.host=dedicated 2>/dev/null | objects |
    same '.[] | select(.kind == "PolicyServer").spec.insecureSources' "[\"$HOST\"]"
}

@test "the image has a manifest for each architecture whose binary is given" {
  push
  for arch in amd64 arm64; do
    mkdir "$TMP/$arch" && echo "$arch" >"$TMP/$arch/gateway-cert"
  done
  make push-image REGISTRY="$HOST/both" PLAIN_HTTP=1 ARCHS="amd64 arm64" BINARIES="$TMP"
  for arch in amd64 arm64; do
    [[ $(crane export --platform "linux/$arch" "$HOST/both/gateway-cert:v$VERSION" - | tar -xO gateway-cert) == "$arch" ]]
  done
}

@test "a shoot gets the standalone objects in kube-system, with none of cert-manager's" {
  needs helm kubectl jq
  make gardener REGISTRY=mine.test/team
  helm lint --strict "$TARGET/dist/gardener"
  helm template it "$TARGET/dist/gardener" --set serverImage=mirror.test/server:1 | objects |
    jq -r '.[] | select(.kind == "ConfigMap").data[]' | objects >"$TMP/shoot"
  names='map(select(.metadata.name != "gateway-cert-certificates") | [.kind, .metadata.name])'
  kubectl kustomize overlays/standalone | objects |
    same "map(select(.kind | test(\"^(Namespace|Issuer|Certificate)$\") | not)) | $names" "$(jq "$names" "$TMP/shoot")"
  same '[(map(.metadata.namespace // empty) | unique), map(.spec.template.spec.containers[0].image // empty)]' \
    "[[\"kube-system\"], [\"mine.test/team/gateway-cert:v$VERSION\", \"mirror.test/server:1\"]]" <"$TMP/shoot"
  run -1 grep -E 'gateway-cert-system|registry.example.com|inject-ca-from' "$TMP/shoot"
}

@test "nothing is pushed without a registry that could be one" {
  for registry in "" "Example.com/Team" "a b" "a;b" "a|b"; do
    run -2 make push REGISTRY="$registry"
    [[ ${lines[0]} == "error: set REGISTRY to a host"* ]]
  done
}

@test "the copy for Artifact Hub has the real addresses" {
  make artifacthub REGISTRY=mine.test/team SOURCE_URL=https://git.example.com/it
  grep -Fx "  image: mine.test/team/gateway-cert-policy:v$VERSION" "$TARGET/dist/artifacthub-pkg.yml"
  grep -Fx "homeURL: https://git.example.com/it" "$TARGET/dist/artifacthub-pkg.yml"
  run -1 grep registry.example.com "$TARGET/dist/artifacthub-pkg.yml"
}

@test "the chart and deploy/ have the same objects" {
  needs helm kubectl jq
  helm lint --strict deploy/chart --set registry=registry.example.com
  kustomized=$(kubectl kustomize deploy | objects)
  same length 24 <<<"$kustomized"
  # Helm makes the namespace itself, and the chart spells out two defaults of the policy's CRD.
  same 'map(select(.kind != "Namespace")) | .[0,1,2,3,4].spec += {mode: "protect", policyServer: "default"}' \
    "$(chart --no-hooks --set-json 'settings.classes={}' | objects)" <<<"$kustomized"
}

@test "so have the chart and the overlay for a dedicated server" {
  needs helm kubectl jq
  kubectl kustomize overlays/dedicated | objects |
    same 'map(select(.kind != "Namespace")) | .[0,1,2,3,4].spec.mode = "protect"' \
      "$(chart --no-hooks --set policy.host=dedicated --set-json 'settings.classes={}' | objects)"
}

@test "and those for a standalone server, with nothing of Kubewarden's" {
  needs helm kubectl jq
  chart --set policy.host=standalone | objects >"$TMP/chart"
  kubectl kustomize overlays/standalone | objects >"$TMP/overlay"
  rest='map(select(.kind != "Namespace") | del(.data, .spec.template.metadata.annotations))'
  same "$rest" "$(jq "$rest" "$TMP/chart")" <"$TMP/overlay"
  run -1 grep policies.kubewarden.io "$TMP/chart"
  for side in chart overlay; do
    # shellcheck disable=SC2016 # These are jq's variables.
    same '(.[] | select(.kind == "ConfigMap").data) as $files | .[] | select(.kind == "Deployment").spec.template.metadata.annotations // empty |
      [.[]] == [$files[]]' true <"$TMP/$side"
    # kubectl reads any YAML that is part of an object.
    jq -r '.[] | select(.kind == "ConfigMap").data | "apiVersion: v1\nkind: Files\nmetadata: {name: it}\n" + join("\n")' "$TMP/$side" |
      objects >"$TMP/$side.files"
  done
  same . "$(cat "$TMP/chart.files")" <"$TMP/overlay.files"
}

@test "a move keeps the objects of both hosts, and the companion follows the new one" {
  needs helm kubectl jq
  of_hosts='map(select(.metadata.name | test("^gateway-cert(-companion|-settings)?$") | not))'
  for move in shared:dedicated dedicated:standalone standalone:shared; do
    old=$(chart --set "policy.host=${move%:*}" | objects)
    new=$(chart --set "policy.host=${move#*:}" | objects)
    both=$(chart --set "policy.host=${move#*:},policy.previousHost=${move%:*}" | objects)
    same "[($old | $of_hosts) + $new - .] | add" '[]' <<<"$both"
  done
}

@test "the hook gets the settings, and refuses an entry that the schema lets through" {
  needs helm kubectl jq
  settings='.[] | select(.kind == "Job").spec.template.metadata.annotations["gateway-cert-operator.io/settings"]'
  chart --set settings.allowedNamespaces=shop | objects | jq -r "$settings" | "$TARGET/debug/gateway-cert" check-settings -
  chart --set 'settings.allowedNamespaces=shop=a_b' | objects | jq -r "$settings" >"$TMP/bad.json"
  run -2 "$TARGET/debug/gateway-cert" check-settings "$TMP/bad.json"
  [[ $output == *"InvalidSettings: allowedNamespaces"* ]]
  for folder in deploy overlays/*; do
    kubectl kustomize "$folder" | "$TARGET/debug/gateway-cert" check-settings -
    run -2 "$TARGET/debug/gateway-cert" check-settings <(kubectl kustomize "$folder" | sed 's/gracePeriodSeconds: 60/gracePeriodSeconds: -1/')
  done
}

@test "they have the same objects for Services, Certificates and DNS too" {
  needs helm kubectl jq
  cp -R deploy "$TMP/routing"
  sed -i 's/^  - with-companion$/&\n  - services\n  - certificates\n  - dns/' "$TMP/routing/kustomization.yaml"
  ours='map(select(.kind | test("Role|Deployment")))'
  chart --set controller.defaultGateway=edge,controller.defaultGatewayNamespace=infra \
    --set 'controller.certificatesForRoutes=true,controller.dnsEndpoints={infra/edge}' | objects |
    same "$ours" "$(kubectl kustomize "$TMP/routing" | objects | jq "$ours")"
}

@test "each tunnel gets its own cloudflared, and the edge may write only their tokens" {
  needs helm kubectl jq
  gateways='{"a-b/c": {"service": "https://one"}, "a/b-c": {"service": "https://two"}}'
  chart --set-json "edge.config={\"accountId\": \"x\", \"owner\": \"prod\", \"gateways\": $gateways}" | objects >"$TMP/all.json"
  secrets='["gateway-cert-tunnel.a-b.c", "gateway-cert-tunnel.a.b-c"]'
  same '[.[] | select(.metadata.name | startswith("cloudflared")).spec.template.spec.volumes[0].secret.secretName] | sort' "$secrets" <"$TMP/all.json"
  same '[.[] | select(.kind == "Secret").metadata.name]' "$secrets" <"$TMP/all.json"
  same '[.[] | select(.kind == "Role" and .metadata.name == "gateway-cert-edge") | [.metadata.namespace, (.rules[] | .resourceNames // .resources)]] | sort' \
    "[[\"a\", [\"dnsendpoints\"]], [\"a-b\", [\"dnsendpoints\"]], [\"gateway-cert-system\", $secrets]]" <"$TMP/all.json"
  same '.[] | select(.kind == "Deployment" and .metadata.name == "gateway-cert").spec.template.spec.containers[0].args' \
    '["controller", "--tunnels=a-b/c,a/b-c"]' <"$TMP/all.json"
}

@test "kustomize gives the other policies the first one's module and settings" {
  needs kubectl jq
  cp -R deploy "$TMP/edited"
  sed -i 's/settings: {}/settings: {classes: {eg: {port: 1}}}/; s/registry.example.com/mine.test/' "$TMP/edited/policy.yaml"
  kubectl kustomize "$TMP/edited" | objects |
    same '.[1:4] | [map(.spec.settings.only), (map(.spec | [.module, (.settings | del(.only))]) | unique[])]' \
      "[[\"attach\", \"check\", \"check\"], [\"registry://mine.test/gateway-cert-policy:v$VERSION\",
        {\"attachRoutes\": true, \"classes\": {\"eg\": {\"port\": 1}}, \"gracePeriodSeconds\": 60}]]"
}

@test "the writes that can take a hostname fail closed, unless a value says otherwise" {
  needs helm kubectl jq
  checks='map(select(.metadata.name | test("policy-(checks|routes)")).spec | [.failurePolicy, .matchConditions[1].name])'
  chart | objects | same "$checks" '[["Ignore", "takes-no-hostname"], ["Fail", "can-take-a-hostname"]]'
  chart --set checks.failClosed=false | objects | same "$checks" '[["Ignore", "changes-an-object-on-a-gateway"]]'
}

@test "a trial blocks no write in an outage, and guards no listener and no Secret" {
  needs helm kubectl jq
  chart --set mode=monitor | objects |
    same '[(map(.spec.failurePolicy // empty) | unique), map(select(.kind == "ValidatingAdmissionPolicy").metadata.name)]' \
      '[["Ignore"], ["gateway-cert-nesting"]]'
}

@test "the values of a release that knew no checks and no hosts give the same objects" {
  needs helm kubectl jq
  chart --set checks=null,server=null,policy.host=null,policy.previousHost=null | objects | same . "$(chart | objects)"
}

@test "one value each leaves out the companion and the checks" {
  needs helm kubectl jq
  chart --set controller.enabled=false,checks.enabled=false | objects |
    same 'map(.kind | select(startswith("ValidatingAdmissionPolicy") | not))' '["ClusterAdmissionPolicy", "ClusterAdmissionPolicy", "ClusterRole", "ClusterRoleBinding"]'
}

@test "the grace period and attachRoutes come with the companion, and a setting of your own wins" {
  needs helm kubectl jq
  grace='map(select(.kind == "ClusterAdmissionPolicy").spec.settings // empty | .gracePeriodSeconds)'
  chart --set settings=null | objects | same "$grace" '[60, 60, 60, 60]'
  chart --set settings.gracePeriodSeconds=0 | objects | same "$grace" '[0, 0, 0, 0]'
  chart --set settings.attachRoutes=false | objects | same 'map(select(.spec.mutating).spec.settings.attachRoutes)' '[false]'
  chart --set controller.enabled=false | objects | same "$grace" '[null, null, null]'
  cp -R deploy "$TMP/alone"
  sed -i '/with-companion/d' "$TMP/alone/kustomization.yaml"
  kubectl kustomize "$TMP/alone" | objects | same "[$grace, length]" '[[null, null, null], 16]'
}

@test "values reach their objects, as text" {
  needs helm kubectl jq
  chart -f test_data/chart/values.yaml | objects >"$TMP/all"
  same '.[0].spec | [.module, .mode, .failurePolicy, .policyServer, .settings, .objectSelector]' '[
    "registry://other.test/module@sha256:0", "monitor", "Ignore", "123",
    {"allowedNamespaces": ["*=*"], "attachRoutes": true, "classes": {"on": {"port": 8443}}, "gracePeriodSeconds": 60},
    {"matchLabels": {"managed": "true"}}
  ]' <"$TMP/all"
  same '[.[0,1].spec | [.module, .mode, .policyServer, (.settings | del(.only))]] | .[0] == .[1]' true <"$TMP/all"
  chart -f test_data/chart/values.yaml --set mode=protect | objects |
    same '.[] | select(.metadata.name == "gateway-cert-listeners").spec.matchConstraints.objectSelector // empty' \
      '{"matchLabels": {"managed": "true"}}'
  same '.[] | select(.kind == "ClusterRoleBinding") | .subjects[0] | select(.name == "no").namespace' '"007"' <"$TMP/all"
  same '.[] | select(.kind == "Deployment").spec.template | [.metadata.annotations, .spec.nodeSelector, .spec.containers[0].args]' \
    '[{"note": "{{ fail }}\n---\nkind: x"}, {"pool": "edge"}, ["controller", "--listen=[::]:8080"]]' <"$TMP/all"
  # The ServiceMonitor finds the Service, and that finds the Pods and their port.
  # shellcheck disable=SC2016 # These are jq's variables.
  same 'INDEX(.kind) as {ServiceMonitor: $m, Service: $s, Deployment: {spec: {template: $pod}}} | [
    $m.spec.selector.matchLabels == $s.metadata.labels, $m.spec.endpoints[0].port == $s.spec.ports[0].name,
    $s.spec.selector == $pod.metadata.labels, $s.spec.ports[0].targetPort == $pod.spec.containers[0].ports[0].name,
    $m.metadata.labels.release]' '[true, true, true, true, "prometheus"]' <"$TMP/all"
}

@test "a bad value is refused by name" {
  needs helm
  while read -r value words; do
    run -1 chart --set "$value"
    [[ $output == *"$words"* ]]
  done <<'EOF'
registry= make push
registry=https://registry.example.com registry
mode=audit mode
policy.host=own host
policy.host=dedicated,server=null --reset-then-reuse-values
server.replicas=0 replicas
controler.enabled=false controler
settings.alowedNamespaces=shop alowedNamespaces
settings.classes.traefik.port=0 port
policy.namespaceSelector.matchLabels.team=shop matchLabels
policy.timeoutSeconds=5 policy.timeoutEvalSeconds
controller.defaultGateway=edge controller.defaultGatewayNamespace
controller.defaultGateway=a/b defaultGateway
controller.enabled=false,controller.defaultGateway=edge controller.enabled
controller.enabled=false,controller.certificatesForRoutes=true controller.enabled
policy.detachRoutes={a/b} detachRoutes
controller.dnsEndpoints={edge} dnsEndpoints
controller.enabled=false,controller.dnsEndpoints={infra/edge} controller.enabled
edge.config.gateways.infra/edge.service=https://edge accountId
controller.enabled=false,alerts.enabled=true controller.enabled
EOF
}

@test "each alert fires for its fault alone" {
  needs helm kubectl jq promtool
  cp test_data/chart/*.test.yaml "$TMP"
  for mode in protect monitor; do
    chart --set "alerts.enabled=true,mode=$mode" | objects |
      jq '.[] | select(.kind == "PrometheusRule").spec' >"$TMP/$mode.json"
  done
  promtool test rules "$TMP"/*.test.yaml
}

@test "cargo install from a git URL gives a command and a plugin that work outside the checkout" {
  needs git kubectl script
  cp -R test_data/demo "$TMP/manifests"
  cd "$TMP"
  # cargo would reuse our crates as an earlier commit had them.
  rm -rf "$TARGET"/install/debug/.fingerprint/gateway-cert*
  # Optimising would take three times as long, and show nothing more.
  cargo install --quiet --debug --locked --git "file://$BATS_TEST_DIRNAME" gateway-cert --root installed --target-dir "$TARGET/install"
  PATH=$TMP/installed/bin:$PATH

  run -1 --separate-stderr gateway-cert plan -f manifests
  [[ ${lines[0]} == "Gateway infra/edge: 2 added; 3 of 64 slots used" ]]
  plain=$output
  run -1 --separate-stderr kubectl gateway-cert plan -f manifests
  [[ $output == "$plain" ]]

  run -1 env -u NO_COLOR TERM=xterm script -qec "gateway-cert plan -f manifests" /dev/null
  [[ $output == *$'\e[32m+ auto-app'* ]]
  run -1 env NO_COLOR=1 TERM=xterm script -qec "gateway-cert plan -f manifests" /dev/null
  [[ $output != *$'\e'* ]]

  # shellcheck disable=SC2016 # For the inner shell.
  run -0 bash -c 'source <(gateway-cert completions bash); COMP_WORDS=(gateway-cert plan --fail) COMP_CWORD=2
    $(complete -p gateway-cert | grep -o "_gateway\S*") gateway-cert --fail plan; echo "${COMPREPLY[@]}"'
  [[ $output == --fail-on ]]
}
