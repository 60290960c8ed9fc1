//! Whole clusters, in `test_data/cli/ownership`, in which a hostname is at risk.

use crate::run_on;

const UNCHANGED: &str = "Gateway infra/edge: no change; 2 of 64 slots used\n";

fn plan(file: &str) -> (i32, String) {
    run_on("plan", &format!("ownership/{file}"))
}

#[test]
fn a_later_wildcard_leaves_another_tenants_listener_set_alone() {
    assert_eq!(plan("later-wildcard.yaml"), (0, UNCHANGED.into()));
}

#[test]
fn a_manual_listener_with_the_certificates_secret_needs_no_other() {
    assert_eq!(plan("catch-all-adopt.yaml"), (0, UNCHANGED.into()));
}

#[test]
fn traefik_gets_no_secret_with_a_refused_name_and_its_author_is_told_which() {
    let (_, plan) = plan("traefik-san.yaml");
    let added: Vec<_> = plan.lines().filter(|line| line.starts_with('+')).collect();
    assert_eq!(
        added,
        ["+ auto-wild-wildcard-example-com: HTTPS *.example.com:18443, Secret wild-tls"]
    );
    let refusal = "shop/web gets no listener for shop.example.com: the data plane serves every \
        name in a Secret, and pay.example.com is refused. Remove that name from dnsNames.";
    assert!(plan.contains(refusal), "{plan}");
}
