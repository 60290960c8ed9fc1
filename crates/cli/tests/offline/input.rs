//! Where manifests and settings come from, and what is said of bad ones.

use std::fs;

use serde_json::{Value, json};

use crate::{Ran, data, run};

const GATEWAY: &str = include_str!("../../../../test_data/demo/gateway.yaml");
const CERTIFICATES: &str = include_str!("../../../../test_data/demo/certificates.yaml");
const POLICY: &str = include_str!("../../../../deploy/policy.yaml");

/// Plans the demo's manifests and `more`.
fn plan(flags: &str, more: &str) -> Ran {
    let files = [("more", more), ("gateway.yaml", GATEWAY), ("certificates.yml", CERTIFICATES)];
    run(&format!("plan -f . {flags}"), &files)
}

fn ports((_, stdout, stderr): &Ran) -> Value {
    let report: Value = serde_json::from_str(stdout).expect(stderr);
    let added = report["gateways"][0]["added"].as_array().unwrap();
    added.iter().map(|listener| listener["port"].clone()).collect()
}

fn policy(settings: &str) -> String {
    POLICY.replace("settings: {}", &format!("settings: {settings}"))
}

#[track_caller]
fn assert_error((status, stdout, stderr): &Ran, start: &str) {
    let last = stderr.lines().last().unwrap();
    assert!(last.starts_with(&format!("error: {start}")), "{stderr}");
    assert_eq!((*status, stdout.as_str()), (2, ""));
}

#[test]
fn files_a_folder_and_standard_input_give_the_same_plan() {
    let expected = plan("-otext", "");
    assert_eq!(expected.0, 1);
    let both = format!("{GATEWAY}---\n{CERTIFICATES}");
    assert_eq!(run("plan -f a -f b", &[("a", CERTIFICATES), ("b", GATEWAY)]), expected);
    assert_eq!(run("plan -f -", &[("both", &both)]), expected);
    let unplaced = both.replace("  namespace: infra\n", "");
    assert_eq!(run("plan -f - -n infra", &[("both", &unplaced)]), expected);
}

#[test]
fn the_yaml_that_it_prints_needs_no_change_and_is_printed_again() {
    let (_, committed, _) = plan("-oyaml", "");
    let without_grant = CERTIFICATES.rsplit_once("---\n").unwrap().0;
    let files = [("committed.yaml", committed.as_str()), ("certificates.yaml", without_grant)];
    let (status, again, _) = run("plan -f . -oyaml", &files);
    assert_eq!((status, again), (0, committed.clone()));
    assert!(!run("plan -f .", &files).1.contains("MissingReferenceGrant"));
}

#[test]
fn settings_come_from_a_policy_or_from_a_file_of_any_of_three_shapes() {
    assert_eq!(ports(&plan("-ojson", "")), json!([443, 443]));
    assert_eq!(ports(&plan("-ojson -f more", &policy("{port: 1}"))), json!([1, 1]));
    let renamed = policy("{port: 1}").replace("name: gateway-cert-policy", "name: mine");
    assert_eq!(ports(&plan("-ojson -f more --policy mine", &renamed)), json!([1, 1]));

    let rendered = format!("{GATEWAY}---\n{}", policy("{port: 2}"));
    for file in ["port: 2", r#"{"port": 2}"#, "mode: monitor\nsettings: {port: 2}", &rendered] {
        assert_eq!(ports(&plan("-ojson --settings more", file)), json!([2, 2]), "{file}");
    }
    let both = [("a", &*rendered), ("b", CERTIFICATES), ("c", "port: 3")];
    assert_eq!(ports(&run("plan -ojson -f a -f b --settings c", &both)), json!([3, 3]));
}

#[test]
fn a_fault_is_named_with_its_file_and_line() {
    for (flags, file, start) in [
        ("--settings more", "port: 1\nprot: 2".into(), "line 2: InvalidSettings: \"prot\" is not"),
        (
            "--settings more",
            "settings:\n  classes:\n    eg: {port: x}".into(),
            "line 3: InvalidSettings",
        ),
        ("--settings more", String::new(), "it is empty"),
        ("--settings more", GATEWAY.into(), "it has no policy"),
        ("-f more", policy("{port: 0}"), "line 9: InvalidSettings: port has \"0\""),
        (
            "-f more",
            GATEWAY.replace("80", "'80'"),
            "line 12: Gateway \"edge\": write spec.listeners.0.port as a whole number",
        ),
        (
            "-f more",
            GATEWAY.replace("- name", "  name"),
            "line 11: Gateway \"edge\": write spec.listeners as a list",
        ),
        ("-f more", GATEWAY.replace("edge", "\"\\e[2J\""), "line 4: a Gateway has \"\\u001b[2J\""),
    ] {
        assert_error(&plan(flags, &file), &format!("more: {start}"));
    }
}

#[test]
fn input_that_leaves_nothing_to_plan_is_an_error_and_no_clean_plan() {
    assert_error(&run("plan -f -", &[("in", "# nothing\n---\n")]), "the manifests are empty");
    let mistyped = GATEWAY.replace("gateway.networking", "gateways.networking");
    let ran = run("plan -f -", &[("in", &mistyped)]);
    assert_error(&ran, "the manifests hold no Gateway");
    assert!(ran.2.starts_with("note: ignored gateways.networking.k8s.io/v1 Gateway\n"), "{ran:?}");
    assert_error(&run("plan -f - --settings -", &[("in", GATEWAY)]), "standard input can be read");
    assert_error(&run("plan", &[]), "found no cluster");
    assert_error(&plan("--live", ""), "found no cluster");
}

#[test]
fn json_and_yaml_carry_any_text_and_show_no_control_character() {
    let (typed, meant) = (r#""é\e\x7f\x9b\U0001f512""#, "é\x1b\x7f\u{9b}\u{1f512}");
    let odd = format!(
        "{GATEWAY}      note: {typed}\n---\n{}",
        CERTIFICATES.replace("bank.example.com", typed)
    );
    let report: Value = serde_json::from_str(&run("plan -f - -ojson", &[("in", &odd)]).1).unwrap();
    assert_eq!(report["gateways"][0]["refusals"][0]["hostname"], meant);
    let printed: Vec<Value> =
        serde_saphyr::from_multiple(&run("plan -f - -oyaml", &[("in", &odd)]).1).unwrap();
    assert_eq!(printed[1]["spec"]["listeners"][0]["note"], meant);
}

#[test]
fn a_subject_may_be_typed_in_many_ways() {
    let cluster = fs::read_to_string(data("cli/cluster.yaml")).unwrap();
    let explain = |subject| run(&format!("explain -f - {subject}"), &[("in", &cluster)]);
    let expected = explain("shop.test");
    assert_eq!(expected.0, 0);
    for same in [
        "Shop.Test.",
        "shop.test:443",
        "https://shop.test:8443/cart?a=b",
        "certificate/web",
        "Certificate/shop/web",
        "certificate.cert-manager.io/web -n shop",
    ] {
        assert_eq!(explain(same), expected, "{same}");
    }
    assert_error(&explain("certificate/web -n blog"), "there is no Certificate web in blog");
    for (bad, way_out) in
        [("10.0.0.1", "use a DNS name"), ("gateway/edge", "use a hostname, certificate/NAME")]
    {
        let (status, _, stderr) = explain(bad);
        assert!(status == 2 && stderr.contains(way_out), "{stderr}");
    }
}

#[test]
fn each_flag_is_in_the_manual() {
    let manual = include_str!("../../../../docs/reference/cli.md");
    for command in ["plan", "explain", "list"] {
        let (_, help, _) = run(&format!("{command} -h"), &[]);
        let options = help.lines().filter(|line| line.trim().starts_with('-'));
        let flags = options.filter_map(|line| line.split(' ').find(|word| word.starts_with("--")));
        let missing: Vec<_> = flags.filter(|flag| !manual.contains(&format!("`{flag}`"))).collect();
        assert_eq!(missing, ["--help"]);
    }
}

#[test]
fn a_bad_value_in_the_edges_configuration_is_named_with_its_line() {
    let values = "edge:\n  config:\n    accountId: 0123456789abcdef0123456789abcdef\n    owner: prod\n    gateways:\n      infra/edge:\n        service: https://edge\n";
    let check = |text: &str| run("edge --check --config values.yaml", &[("values.yaml", text)]);
    assert_eq!(check(values).0, 0);
    let (status, _, stderr) = check(&values.replace("https", "http"));
    assert!(
        status == 2 && stderr.contains("values.yaml: line 7: gateways.infra/edge.service"),
        "{stderr}"
    );
}
