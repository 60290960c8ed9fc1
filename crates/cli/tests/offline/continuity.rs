//! Whole clusters, in `test_data/cli/continuity`, that look healthy and drop traffic.

use crate::{run, run_on};

/// Checks the exit status, and that one line has all of `words`.
#[track_caller]
fn assert_says(arguments: &str, file: &str, status: i32, words: &[&str]) {
    let (code, stdout) = run_on(arguments, &format!("continuity/{file}"));
    assert_eq!(code, status, "{stdout}");
    assert!(stdout.lines().any(|line| words.iter().all(|it| line.contains(it))), "{stdout}");
}

#[test]
fn a_redirect_with_no_section_name_is_a_loop() {
    let words = ["broken routes", "redirect loop", "sectionName: http."];
    assert_says("explain shop.example.com", "redirect-loop.yaml", 1, &words);
}

#[test]
fn a_tenants_challenge_is_admitted_by_no_http_listener() {
    let words = ["broken issuance", "no HTTP listener", "challenge from shop"];
    assert_says("explain shop.example.com", "http01.yaml", 1, &words);
}

#[test]
fn a_new_listener_takes_traffic_from_a_passthrough_listener() {
    assert_says(
        "plan",
        "passthrough-fallback.yaml",
        1,
        &["Warning: ShadowsListener", "old-ingress"],
    );
}

#[test]
fn a_listener_set_has_the_port_for_tcp() {
    let words = ["Warning: PortConflict", "ListenerSet infra/old-ingress"];
    assert_says("plan", "tcp-listenerset.yaml", 1, &words);
}

#[test]
fn a_route_that_goes_before_the_redirect_is_served_in_plain_text() {
    assert_says("plan", "plaintext-beside-redirect.yaml", 1, &["PlainText", "port: 443"]);
}

#[test]
fn under_https_only_a_stored_route_is_named_until_it_is_off_plain_http() {
    let export =
        include_str!("../../../../test_data/cli/continuity/plaintext-beside-redirect.yaml")
            .replace("metadata: {", "metadata: {creationTimestamp: '2025-01-01T00:00:00Z', ");
    let is_named = |export: &str| {
        let files = [("export", export), ("settings", "httpsOnly: true")];
        run("plan -f export --settings settings", &files).1.contains("PlainText")
    };
    assert!(is_named(&export));
    assert!(!is_named(&export.replace("name: edge}]", "name: edge, port: 443}]")));
}
