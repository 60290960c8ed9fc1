//! The namespaces and variables that kustomize and Flux give to a folder's objects.
#![cfg(test)]

use std::{fs, process::Command};

use gateway_cert_manifests::{id, read, text};
use serde_json::{Value, json};
use tempfile::TempDir;

const GROUP: &str = "gateway.networking.k8s.io";
const TYPES: [(&str, &str); 3] = [(GROUP, "Gateway"), (GROUP, "GatewayClass"), ("", "Namespace")];

fn write(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name.as_ref());
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text.as_ref()).unwrap();
    }
    folder
}

fn read_in(files: &[(impl AsRef<str>, impl AsRef<str>)], path: &str) -> Result<Vec<Value>, String> {
    let found = read(&[write(files).path().join(path)], &TYPES);
    found.map(|it| it.objects).map_err(|error| format!("{error:#}"))
}

fn ids(files: &[(&str, &str)], path: &str) -> Vec<String> {
    read_in(files, path).unwrap().iter().map(id).collect()
}

fn gateway(metadata: &str) -> String {
    format!("apiVersion: {GROUP}/v1\nkind: Gateway\nmetadata: {{{metadata}}}\n")
}

fn flux(name: &str, spec: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}}}\n\
         spec: {{sourceRef: {{name: flux-system}}, {spec}}}\n"
    )
}

fn config_map(name: &str, data: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata: {{{data}}}\n")
}

/// What `written` becomes under a Flux Kustomization with this `postBuild`, beside `more`.
fn substituted(written: &str, post_build: &str, more: &str) -> Value {
    let object = format!("{}spec: {}", gateway("name: edge"), json!(written));
    let build = flux("app", &format!("path: ./app, postBuild: {{{post_build}}}"));
    let files = [("app/gateway.yaml", &*object), ("flux.yaml", &build), ("more.yaml", more)];
    read_in(&files, "").unwrap()[0]["spec"].clone()
}

#[test]
fn namespaces_are_those_that_kustomize_gives() {
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: _}";
    let component = |fields| format!("kind: Component\nresources: [a.yaml]\n{fields}");
    for (outer, expected) in [
        ("namespace: outer\ncomponents: [one, two]", "outer/edge outer/one outer/two outer"),
        ("components: [one, two]", "component/edge component/one default/two component"),
        ("components: [two, one]", "component/edge component/one component/two component"),
    ] {
        let files = [
            ("kustomization.yaml", format!("resources: [./base/]\n{outer}")),
            ("base/Kustomization", "namespace: inner\nresources: [a.yaml]".into()),
            ("base/a.yaml", format!("{}---\n{namespace}", gateway("name: edge, namespace: own"))),
            ("one/kustomization.yml", component("namespace: component")),
            ("one/a.yaml", gateway("name: one")),
            ("two/kustomization.yaml", component("")),
            ("two/a.yaml", gateway("name: two")),
        ];
        let objects = read_in(&files, "").unwrap();
        let name = |it: &Value| {
            if it["kind"] == "Namespace" { text(it, "/metadata/name").into() } else { id(it) }
        };
        assert_eq!(objects.iter().map(name).collect::<Vec<_>>().join(" "), expected);

        let folder = write(&files);
        match Command::new("kubectl").arg("kustomize").arg(folder.path()).output() {
            Ok(output) => assert_eq!(
                read_in(&[("a", String::from_utf8(output.stdout).unwrap())], "a"),
                Ok(objects)
            ),
            Err(_) => eprintln!("skipped the comparison: kubectl is not installed"),
        }
    }
}

#[test]
fn a_base_is_read_once_for_each_overlay_and_an_unlisted_file_as_it_is_written() {
    let class = gateway("name: main").replace("Gateway", "GatewayClass");
    let files = [
        ("base/kustomization.yaml", "namespace: base\nresources: [a.yaml, class.yaml]"),
        ("base/a.yaml", &gateway("name: edge")),
        ("base/class.yaml", &class),
        ("base/unlisted.yaml", &gateway("name: unlisted")),
        ("one/kustomization.yaml", "namespace: one\nresources: [../base]"),
        ("two/kustomization.yaml", "namespace: two\nbases: [../base]"),
    ];
    assert_eq!(ids(&files, ""), ["default/unlisted", "one/edge", "two/edge", "default/main"]);
    assert!(ids(&files, "one").is_empty(), "a path outside the folder is not read");
}

#[test]
fn flux_fills_in_a_component_for_each_application_and_its_namespace_wins() {
    let app = |name| {
        let spec = format!(
            "path: k8s/{name}, targetNamespace: {name}, components: [../part], postBuild: {{substitute: {{APP: {name}}}}}"
        );
        flux(name, &spec)
    };
    let files = [
        (".git/HEAD", ""),
        ("k8s/flux.yaml", &format!("{}---\n{}", app("blog"), app("shop"))),
        ("k8s/blog/kustomization.yaml", "namespace: other"),
        ("k8s/shop/deep/a.yaml", &gateway("name: plain")),
        ("k8s/part/kustomization.yaml", "kind: Component\nresources: [a.yaml]"),
        ("k8s/part/a.yaml", &gateway("name: '${APP}'")),
    ];
    for path in ["", "k8s", "k8s/shop/.."] {
        assert_eq!(ids(&files, path), ["blog/blog", "shop/plain", "shop/shop"]);
    }
}

#[test]
fn a_flux_kustomization_is_filled_in_from_above_but_hands_down_only_its_own() {
    let root = "path: ./, targetNamespace: root, postBuild: {substitute: {TEAM: shop, PORT: '1'}}";
    let files = [
        ("kustomization.yaml", "resources: [root.yaml, inner.yaml, a.yaml]"),
        ("root.yaml", &flux("root", root)),
        ("a.yaml", &gateway("name: 'of-${TEAM}'")),
        (
            "inner.yaml",
            &format!(
                "{}---\n{}",
                flux("a", "path: './${TEAM}', targetNamespace: '${TEAM}'"),
                flux("b", "path: ./blog")
            ),
        ),
        ("shop/kustomization.yaml", "resources: [a.yaml]"),
        ("shop/a.yaml", &gateway("name: edge")),
        ("blog/a.yaml", &format!("{}spec: ${{PORT}}", gateway("name: edge"))),
    ];
    assert_eq!(ids(&files, ""), ["default/edge", "root/of-shop", "shop/edge"]);
    assert_eq!(read_in(&files, "").unwrap()[0]["spec"], "${PORT}");
}

#[test]
fn a_path_starts_at_the_root_of_the_repository_or_of_a_copy_in_it() {
    let (build, object) =
        (flux("app", "path: ./apps, targetNamespace: shop"), gateway("name: edge"));
    let files = [
        (".git/HEAD", ""),
        ("apps/a.yaml", &object),
        ("prod/flux.yaml", &build),
        ("prod/apps/a.yaml", &gateway("name: other")),
        (".base/apps/a.yaml", &object),
        (".base/prod/flux.yaml", &build),
    ];
    assert_eq!(ids(&files, ""), ["default/other", "shop/edge"]);
    assert_eq!(ids(&files, "prod"), ["default/other"]);
    assert_eq!(ids(&files, ".base"), ["shop/edge"]);
}

#[test]
fn the_root_of_another_repository_is_not_this_one() {
    let other = flux("crds", "path: ./, targetNamespace: other").replace("flux-system", "upstream");
    assert_eq!(
        ids(&[("flux.yaml", &other), ("a.yaml", &gateway("name: edge"))], ""),
        ["default/edge"]
    );
}

#[test]
fn variables_are_filled_in_as_flux_does() {
    let variables = "substitute: {A: a.b.c, EMPTY: '', PORT: '443', SELF: '${SELF}${A}'}";
    for (written, expected) in [
        ("*.${A}", json!("*.a.b.c")),
        ("${PORT}", json!(443)),
        ("${A:=x} ${EMPTY:-x} ${UNSET=x} ${UNSET:=${A}}", json!("a.b.c x x a.b.c")),
        ("$${A} $A $$ $", json!("${A} $A $ $")),
        ("${A/./-} ${A//./-}", json!("a-b.c a-b-c")),
        ("${SELF}", json!("${SELF}${A}")),
        ("${UNSET} ${A^^} ${A} ${A", json!("${UNSET} ${A^^} a.b.c ${A")),
    ] {
        assert_eq!(substituted(written, variables, ""), expected);
    }
    assert_eq!(substituted("${A:=x}", "substitute: {}", ""), "${A:=x}");
    assert_eq!(substituted("${A:=x}", "substituteStrategy: Always", ""), "x");
}

#[test]
fn an_object_can_opt_out_of_variables() {
    for map in ["labels", "annotations"] {
        let metadata =
            format!("name: edge, {map}: {{kustomize.toolkit.fluxcd.io/substitute: disabled}}");
        let files = [
            ("app/a.yaml", format!("{}spec: ${{A}}", gateway(&metadata))),
            ("flux.yaml", flux("app", "path: app, postBuild: {substitute: {A: a}}")),
        ];
        assert_eq!(read_in(&files, "").unwrap()[0]["spec"], "${A}");
    }
}

#[test]
fn a_config_map_gives_variables_only_where_nothing_unknown_can_override_them() {
    let (map, secret) = ("{kind: ConfigMap, name: vars}", "{kind: Secret, name: vars}");
    let plain = config_map("vars", "A: a, B: b");
    let unknown = "${A} inline ${C:=c}";
    for (sources, more, expected) in [
        (map.to_owned(), plain.clone(), "a inline c"),
        (format!("{secret}, {map}"), plain.clone(), "a inline ${C:=c}"),
        (format!("{map}, {secret}"), plain.clone(), unknown),
        (secret.into(), plain.replace("ConfigMap", "Secret"), unknown),
        (map.into(), format!("{plain}sops: {{}}"), unknown),
        (map.into(), config_map("vars, namespace: other", "A: a"), unknown),
        (map.into(), format!("{plain}---\n{}", config_map("vars", "A: staging")), unknown),
    ] {
        let post_build = format!("substitute: {{B: inline}}, substituteFrom: [{sources}]");
        assert_eq!(
            substituted("${A} ${B} ${C:=c}", &post_build, &more),
            expected,
            "{sources} {more}"
        );
    }
}

#[test]
fn a_flux_kustomization_finds_its_config_map_in_the_namespace_that_it_is_given() {
    let files = [
        ("top/kustomization.yaml", "namespace: team\nresources: [flux.yaml]".into()),
        (
            "top/flux.yaml",
            flux("app", "path: app, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"),
        ),
        ("vars.yaml", config_map("vars, namespace: team", "NAME: edge")),
        ("app/a.yaml", gateway("name: '${NAME}'")),
    ];
    assert_eq!(id(&read_in(&files, "").unwrap()[0]), "default/edge");
}

#[test]
fn a_default_is_not_taken_where_a_patch_may_add_variables() {
    let patch = "{target: {kind: Kustomization}, patch: 'spec: {postBuild: {substituteFrom: []}}'}";
    let files = [
        ("top/kustomization.yaml", format!("resources: [flux.yaml]\npatches: [{patch}]")),
        ("top/flux.yaml", flux("app", "path: app, postBuild: {substitute: {A: a}}")),
        ("app/a.yaml", format!("{}spec: ${{A}} ${{B:=b}}", gateway("name: edge"))),
    ];
    assert_eq!(read_in(&files, "").unwrap()[0]["spec"], "a ${B:=b}");
}

#[test]
fn a_cycle_and_a_long_chain_of_diamonds_end() {
    let cycle = [
        ("a/kustomization.yaml", "namespace: one\nresources: [../b, .]\ncomponents: [.]"),
        ("b/kustomization.yaml", "resources: [../a, a.yaml]"),
        ("b/a.yaml", &gateway("name: edge")),
    ];
    assert_eq!(ids(&cycle, ""), ["one/edge"]);
    let mut chain = vec![("2000/a.yaml".to_owned(), gateway("name: edge"))];
    let level = |at: usize| {
        (
            format!("{at}/kustomization.yaml"),
            format!("namespace: n{at}\nresources: [../{0}, ../{0}/]", at + 1),
        )
    };
    chain.extend((0..2000).map(level));
    assert_eq!(read_in(&chain, "").unwrap().iter().map(id).collect::<Vec<_>>(), ["n0/edge"]);
}

#[test]
fn variables_that_expand_without_end_are_refused() {
    let doubling = flux("app", "path: ./, postBuild: {substitute: {A: 'x${A}${A}'}}");
    let wide = flux(
        "app",
        &format!("path: app, postBuild: {{substitute: {{A: {}}}}}", "a".repeat(100_000)),
    );
    let object = format!("{}spec: {}", gateway("name: edge"), "${A}".repeat(10_000));
    for build in [doubling, wide] {
        let error = read_in(&[("flux.yaml", &build), ("app/a.yaml", &object)], "").unwrap_err();
        assert!(error.contains("expand too far. Look for a variable"), "{error}");
    }
}

#[test]
fn a_faulty_kustomization_is_an_error_only_above_an_object_that_is_read() {
    let object = gateway("name: edge");
    for (name, written, words) in [
        ("app/kustomization.yaml", "\nresources: a.yaml", "line 2: write resources as a list"),
        (
            "app/kustomization.yaml",
            "namespace: My Team",
            "line 1: \"My Team\" is no name for a namespace",
        ),
        ("app/kustomization.yaml", "resources: [a.yaml", "line 1: it is not valid YAML"),
        (
            "flux.yaml",
            &flux("app", "path: app, postBuild: {substitute: [A]}"),
            "line 4: Kustomization \"app\": write spec.postBuild.substitute as a map",
        ),
    ] {
        let error = read_in(&[(name, written), ("app/a.yaml", &object)], "").unwrap_err();
        assert!(error.contains(&format!("{name}: {words}")), "{error}");
        assert_eq!(
            ids(&[(name, written), ("app/b.yaml", ""), ("a.yaml", &object)], ""),
            ["default/edge"]
        );
    }
}
