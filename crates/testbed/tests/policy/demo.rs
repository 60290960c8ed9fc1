//! The demo, and the manifests that it reads.

use std::{fs, process::Command};

use gateway_cert_testbed::manifest;
use serde_json::{Value, json};

use crate::{path, read};

const GATEWAY: &str = "test_data/demo/gateway.yaml";
const CERTIFICATES: &str = "test_data/demo/certificates.yaml";

/// The exit status and standard output for the sample files and one more.
fn demo(more: &str) -> (Option<i32>, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, more).unwrap();
    let arguments = ["policy.wasm", GATEWAY, CERTIFICATES].map(path);
    let output =
        Command::new(env!("CARGO_BIN_EXE_demo")).args(arguments).arg(file.path()).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

fn certificates(bytes: impl AsRef<[u8]>) -> Result<Vec<Value>, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.yaml");
    fs::write(&file, bytes).unwrap();
    let read = manifest::read(&[file], &[("cert-manager.io", "Certificate")]);
    read.map(|manifests| manifests.objects).map_err(|error| format!("{error:#}"))
}

#[test]
fn the_demo_prints_what_the_readme_shows() {
    let (status, output) = demo("");
    assert_eq!(status, Some(0));
    assert!(read("README.md").contains(&format!("```text\n{output}```")), "{output}");
}

#[test]
fn the_demo_takes_the_settings_of_the_policy_and_fails_on_a_rejection() {
    let policy = read("deploy/policy.yaml").replace("settings: {}", "settings: {port: 8443}");
    let bad = read(GATEWAY).replace("name: edge", "name: other").replace("shop=", "shop==");
    let (status, output) = demo(&format!("{policy}---\n{bad}"));

    assert_eq!(status, Some(1));
    assert!(output.contains("HTTPS app.example.com:8443,"), "{output}");
    assert!(
        output.contains("Gateway infra/other is rejected\nError: InvalidAnnotation: "),
        "{output}"
    );
}

#[test]
fn manifests_as_people_save_them_read_the_same() {
    let clean = read(CERTIFICATES);
    let expected = certificates(&clean).unwrap();
    assert_eq!(expected.len(), 2);
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("---\n# Source: empty.yaml\n---\n{clean}---\n{clean}---\n"),
        format!("{clean}---\napiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"),
        json!({ "apiVersion": "v1", "kind": "List", "items": expected }).to_string(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(certificates(bytes).unwrap(), expected);
    }
}

#[test]
fn an_object_with_no_namespace_is_in_default() {
    let objects = certificates(read(CERTIFICATES).replace("  namespace: shop\n", "")).unwrap();
    assert_eq!(objects.iter().map(manifest::id).collect::<Vec<_>>(), ["default/web", "infra/app"]);
}

#[test]
fn an_error_names_the_file_and_the_cause() {
    let clean = read(CERTIFICATES);
    for (text, cause) in [
        (clean.replace("  name: app", "  name: [app"), "line "),
        (clean.replace("  name: app\n", ""), "a Certificate has null as metadata.name"),
        (clean.replace("namespace: shop", "namespace: Shop"), "\"Shop\" as metadata.namespace"),
        (clean.replace("kind: ReferenceGrant\n", ""), "document 3 is no Kubernetes object"),
        (clean.replace("gateway-name: edge", "gateway-name: true"), "Put it in quotes"),
    ] {
        let error = certificates(text).unwrap_err();
        assert!(error.contains("mine.yaml: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_mistyped_kind_or_group_is_shown_as_ignored() {
    let (_, output) = demo(&read(CERTIFICATES).replace("cert-manager.io", "certmanager.io"));
    assert_eq!(output.lines().next(), Some("Ignored: certmanager.io/v1 Certificate"));
}

#[test]
fn a_large_export_is_read_and_runaway_aliases_are_refused() {
    let large = format!("{}future: [{}]\n", read(CERTIFICATES), "0,".repeat(300_000));
    assert_eq!(certificates(large).unwrap().len(), 2);

    let level = |i| format!("a{i}: &a{i} [{}]\n", format!("*a{},", i - 1).repeat(9));
    let bomb = format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>());
    let error = certificates(bomb).unwrap_err();
    assert!(error.contains("alias"), "{error}");
}
