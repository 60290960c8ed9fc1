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

/// The one line of the plan, which changes nothing, about a Certificate.
#[track_caller]
fn refusal(file: &str) -> String {
    let (status, plan) = plan(file);
    let [_, line] = plan.lines().collect::<Vec<_>>()[..] else { panic!("{plan}") };
    assert_eq!(status, 0, "{plan}");
    line.strip_prefix("Refused: ").unwrap().into()
}

#[test]
fn a_claim_waits_while_its_listener_would_lack_a_guard_of_its_hostname() {
    for (file, guard) in [
        ("allowlist-on-listener.yaml", "SecurityPolicy"),
        ("istio-mutual-option.yaml", "gateway.istio.io/tls-terminate-mode"),
        ("frontend-per-port.yaml", "client validation of port 8443"),
    ] {
        let line = refusal(file);
        assert!(line.starts_with("PolicyWouldDetach: ") && line.contains(guard), "{line}");
        assert!(!line.contains("detach-policies"), "{line}");
    }
}

#[test]
fn a_tls_route_and_a_tenants_wildcard_route_hold_their_hostnames_and_their_authors_get_no_warning()
{
    for file in ["passthrough-taken.yaml", "wildcard-route-other-tenant.yaml"] {
        let (status, plan) = plan(file);
        assert!(
            status == 0 && plan.contains("Refused: HostnameTaken: Certificate blog/"),
            "{plan}"
        );
        assert!(!plan.contains("not for namespace saas") && !plan.contains("Lost:"), "{plan}");
    }
}

#[test]
fn a_claim_detaches_neither_a_fixed_answer_nor_the_only_route_of_its_hostname() {
    for file in ["blocked-path.yaml", "route-without-hostnames.yaml"] {
        assert!(refusal(file).starts_with("RoutesWouldDetach: "));
    }
}

#[test]
fn the_later_of_two_certificates_on_one_secret_is_told_and_is_not_served() {
    let file = "ownership/one-secret-two-certificates.yaml";
    let (plan, list) = (run_on("plan", file).1, run_on("list", file).1);
    assert_eq!(plan.lines().filter(|line| line.starts_with('+')).count(), 1, "{plan}");
    assert!(plan.contains("Refused: DuplicateCertificate: "), "{plan}");
    assert_eq!(
        list.lines().filter(|row| row.contains("DuplicateCertificate")).count(),
        1,
        "{list}"
    );
}

#[test]
fn explain_judges_a_private_hostname_on_its_own_gateway_alone() {
    let (status, page) =
        run_on("explain admin.example.com", "ownership/internal-and-external.yaml");
    assert!(status == 0 && page.contains("on Gateway infra/private"), "{page}");
    assert!(!page.contains("public") && !page.contains("kubectl"), "{page}");
}

#[test]
fn explain_and_list_say_that_a_manual_listeners_certificate_does_not_cover_a_name() {
    let file = "ownership/catch-all-wrong-certificate.yaml";
    let (status, page) = run_on("explain shop.example.org", file);
    assert!(status == 1 && page.contains("does not cover shop.example.org"), "{page}");
    let (_, list) = run_on("list", file);
    let row = list.lines().find(|row| row.starts_with("shop.example.org")).unwrap();
    assert_eq!(
        row.split_whitespace().take(5).skip(2).collect::<Vec<_>>(),
        ["shop", "https", "HostnameNotCovered"]
    );
}

#[test]
fn no_advice_leads_a_route_from_https_to_plain_http() {
    let (_, plan) = plan("missing-https-listener.yaml");
    assert!(plan.contains("NoMatchingListener") && !plan.contains("listener http "), "{plan}");
}

#[test]
fn a_hostname_on_a_merged_gateway_is_taken() {
    let (_, plan) = plan("merged-gateways.yaml");
    let refusal = "HostnameTaken: Certificate blog/web gets no listener for shop.example.com: Gateway shop/own serves it";
    assert!(plan.contains(refusal) && !plan.contains("\n+ "), "{plan}");
}

#[test]
fn gke_gets_no_secret_beside_a_certificate_map() {
    let refusal = refusal("gke-certmap.yaml");
    assert!(
        refusal.starts_with("UnsupportedFeature: ") && refusal.contains("certmap"),
        "{refusal}"
    );
}

#[test]
fn the_stored_objects_that_would_be_rejected_today_are_named_and_fail_nothing() {
    let (status, plan) = plan("stored-faults.yaml");
    let named = plan.lines().filter_map(|it| {
        it.strip_suffix(": stays, and would be rejected if it were created again")
    });
    assert_eq!(
        named.collect::<Vec<_>>(),
        ["HTTPRoute blog/login", "ListenerSet blog/pay", "Certificate blog/web"],
        "{plan}"
    );
    assert_eq!(status, 0, "{plan}");
}
