//! Manifests as people have them.
#![cfg(test)]

use std::{fs, path::PathBuf};

use gateway_cert_manifests::{Manifests, id, read};
use serde_json::{Value, json};

const CLEAN: &str = include_str!("../../../test_data/demo/certificates.yaml");

/// Writes `files` into a folder, and reads `path` in it.
fn read_in(files: &[(&str, &[u8])], path: &str) -> Result<Manifests, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }
    let relative = |text: String| text.replace(&format!("{}/", folder.path().display()), "");
    let found = read(&[folder.path().join(path)], &[("cert-manager.io", "Certificate")]);
    let found = found.map_err(|error| relative(format!("{error:#}")))?;
    Ok(Manifests { notes: found.notes.into_iter().map(relative).collect(), ..found })
}

fn certificates(bytes: impl AsRef<[u8]>) -> Result<Vec<Value>, String> {
    read_in(&[("mine.yaml", bytes.as_ref())], "mine.yaml").map(|found| found.objects)
}

fn ids(objects: &[Value]) -> Vec<String> {
    objects.iter().map(id).collect()
}

fn list(items: impl Into<Value>) -> Value {
    json!({ "apiVersion": "v1", "kind": "List", "items": items.into() })
}

#[test]
fn manifests_as_people_save_them_read_the_same() {
    let expected = certificates(CLEAN).unwrap();
    assert_eq!(ids(&expected), ["infra/app", "shop/web"]);
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"# caf\xe9\n", CLEAN.as_bytes()].concat();
    let comments = "  # a line of a long comment\n".repeat(100);
    let texts = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("\u{feff}{CLEAN}---\n\u{feff}{CLEAN}"),
        format!("---\n# Source: empty.yaml\n---\nnull\n---\n{CLEAN}---\n{CLEAN}...\n---\n"),
        format!("{CLEAN}---\napiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"),
        format!("{CLEAN}---\n{{apiVersion: v1, kind: ConfigMap, data: {{80: .inf}}}}"),
        CLEAN.replace("dnsNames:\n", &format!("dnsNames:\n{comments}")),
        CLEAN.replace("  secretName: app-tls", "  <<: {secretName: app-tls}"),
        list(expected.clone()).to_string(),
        format!("{:#}", list(vec![list(expected.clone()), list(Value::Null)])).replace("  ", "\t"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        assert_eq!(certificates(&bytes), Ok(expected.clone()), "{}", bytes.escape_ascii());
    }
}

#[test]
fn an_object_with_no_namespace_is_in_default() {
    let objects = certificates(CLEAN.replace("  namespace: shop\n", "")).unwrap();
    assert_eq!(ids(&objects), ["default/web", "infra/app"]);
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    let in_list =
        "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Pod}\n- kind: Pod\n";
    for (text, start) in [
        (CLEAN.replace("  name: app", "\tname: app"), "line 5: it is not valid YAML or JSON"),
        (
            CLEAN.replace("  name: app", "  name: app\n  name: twice"),
            "line 6: it is not valid YAML",
        ),
        (CLEAN.replacen("kind: Certificate", "kind: certificate", 1), "line 3: there is no kind"),
        (CLEAN.replace("  name: app\n", ""), "line 5: a Certificate has null as metadata.name"),
        (CLEAN.replace("name: web", "name: Web"), "line 18: a Certificate has \"Web\" as metadata"),
        (
            CLEAN.replace("kind: ReferenceGrant\n", ""),
            "line 29: document 3 is no Kubernetes object",
        ),
        (format!("---\n---\n~\n---\n{in_list}"), "line 9: document 1 is no Kubernetes object"),
        (
            CLEAN.replace("gateway-name: edge", "gateway-name: true").replace('\n', "\r\n"),
            "line 8: Certificate \"app\": \"gateway-cert-operator.io/gateway-name\" is true, not a",
        ),
        (
            CLEAN.replace("  name: web", "  name: web\n  generation: '2'"),
            "line 19: Certificate \"web\": write metadata.generation as a whole number",
        ),
    ] {
        let error = certificates(text).unwrap_err();
        assert!(error.starts_with(&format!("mine.yaml: {start}")), "{error}");
    }
}

#[test]
fn an_error_shows_nothing_of_the_lines_around_it() {
    let error = certificates("stringData:\n  password: hunter2\n bad: indent\n").unwrap_err();
    assert!(error.starts_with("mine.yaml: line 3: ") && !error.contains("hunter2"), "{error}");
}

#[test]
fn a_folder_is_read_to_any_depth_and_says_what_it_passed_over() {
    let moved = CLEAN.replace("app.example.com", "moved.example.com");
    let files: [(&str, &[u8]); 5] = [
        ("git/.github/ci.yaml", b"{{"),
        ("git/README.md", b"{{"),
        ("git/base.yml", CLEAN.as_bytes()),
        ("git/prod/eu/patch.YAML", moved.as_bytes()),
        ("git/values.json", br#"{"replicas": 1}"#),
    ];
    let found = read_in(&files, "git").unwrap();
    assert_eq!(found.objects, certificates(&moved).unwrap());
    assert_eq!(
        Vec::from_iter(found.notes),
        [
            "git/prod/eu/patch.YAML: Certificate infra/app replaces an earlier one",
            "git/values.json: skipped what is no Kubernetes object",
        ]
    );
    assert!(read_in(&files, "git/values.json").unwrap_err().contains("no Kubernetes object"));
    assert!(read_in(&files[..2], "git").unwrap_err().starts_with("git has no .yaml"));
    assert!(read_in(&files, "gti").unwrap_err().starts_with("cannot read gti: "));
}

#[test]
fn a_large_export_is_read() {
    let long = format!("{CLEAN}future: [{}]\n", "0,".repeat(300_000));
    let many = format!("{}{CLEAN}", "{apiVersion: v1, kind: Pod}\n---\n".repeat(2000));
    let aliased = format!("{CLEAN}one: &one {{a: b}}\nall: [{}]\n", "*one,".repeat(2000));
    for text in [long, many, aliased] {
        assert_eq!(certificates(text).unwrap().len(), 2);
    }
}

#[test]
fn runaway_aliases_are_refused() {
    let level = |i| format!("a{i}: &a{i} [{}]\n", format!("*a{},", i - 1).repeat(9));
    let bomb = |levels| format!("a0: &a0 x\n{}", (1..=levels).map(level).collect::<String>());
    let many_small = format!("{}---\n", bomb(4)).repeat(1000);
    let one_long = format!("a: &a {}\nb: [{}]\n", "x".repeat(1 << 20), "*a,".repeat(50_000));
    let padded = format!("{many_small}{}", "# padding\n".repeat(150_000));
    for text in [bomb(11), many_small, padded, one_long] {
        let error = certificates(text).unwrap_err();
        assert!(
            error.starts_with("mine.yaml: line ") && error.contains("aliases expand"),
            "{error}"
        );
    }
}

#[test]
fn a_stream_without_end_is_refused() {
    let error = read(&[PathBuf::from("/dev/zero")], &[]).unwrap_err();
    assert_eq!(error.to_string(), "/dev/zero: it is larger than 64 MiB. Split it");
}
