//! What people are told: Events and metrics.

use std::fs;

use gateway_cert_support::{
    manifests::{EDGE, NONE, WEB, annotation, claim, edge, web},
    objects::patched,
};
use gateway_cert_testbed::rig::{Companion, POLICY, Rig, eventually, repository, until};
use serde_json::{Value, json};

pub fn a_certificate_gets_one_event_for_each_change(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    rig.apply_working(edge(), &[web()]);
    let served = "Normal Served: Gateway infra/edge: Certificate shop/web has listener \
                  auto-web-shop-test for shop.test, on Secret web-tls.";
    eventually(|| rig.events(WEB), [served]);

    rig.patch(EDGE, &annotation("allowed-namespaces", ""));
    eventually(|| rig.reasons(WEB), ["Served", "NamespaceNotAllowed"]);
    rig.patch(EDGE, &annotation("allowed-namespaces", "shop"));
    eventually(|| rig.reasons(WEB), ["Served", "NamespaceNotAllowed", "Served"]);
    rig.patch(WEB, &annotation("gateway-name", Value::Null));
    eventually(|| rig.reasons(WEB), ["Served", "NamespaceNotAllowed", "Served", "Released"]);
    eventually(|| rig.reasons(EDGE), ["ListenerRemoved"]);

    assert!(rig.events(WEB)[1].starts_with("Warning "));
    assert!(rig.kubectl(&format!("describe {WEB}")).contains("listener auto-web-shop-test"));
}

pub fn a_tenants_text_stays_text_and_its_events_are_few(rig: &mut Rig) {
    let companion = Companion::start(rig, "");
    let names: Vec<_> = (0..500).map(|n| format!("{n}\n\u{1b}[2J\"{}", "网".repeat(400))).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let hostile = patched(claim("shop/web", &names), &annotation("gateway-name", "infra/edge"));
    let lost = patched(
        claim("shop/lost", &["a.test"]),
        &annotation("gateway-name", names[..100].join(",")),
    );
    rig.apply(&[edge()]);
    rig.send("create", &hostile);
    rig.send("create", &lost);

    eventually(|| rig.reasons(WEB), [vec!["InvalidHostname"; 16], vec!["More"]].concat());
    eventually(|| rig.reasons("certificate lost -n shop"), ["GatewayNotFound"; 8]);
    assert_eq!(companion.count(r#"claims{gateway="",reason="GatewayNotFound"}"#), 8);
    let events = [rig.events(WEB), rig.events("certificate lost -n shop")].concat().concat();
    assert!(!events.contains(char::is_control));
    let log = companion.process.log();
    assert!(!log.contains('\u{1b}') && log.lines().all(|line| line.starts_with("20")), "{log}");
}

pub fn metrics_follow_a_gateway_and_end_with_it(rig: &mut Rig) {
    let companion = Companion::start(rig, "");
    rig.apply_working(edge(), &[claim("shop/web", &["a.test", "b.test", "c_d.test"])]);
    let of_edge =
        || ["claims", "listeners", "free", "not"].map(|name| companion.metrics(name)).concat();
    eventually(
        of_edge,
        [
            r#"claims{gateway="infra/edge",reason="InvalidHostname"} 1"#,
            r#"claims{gateway="infra/edge",reason="Pending"} 0"#,
            r#"claims{gateway="infra/edge",reason="Served"} 2"#,
            r#"listeners{gateway="infra/edge",type="Managed"} 2"#,
            r#"listeners{gateway="infra/edge",type="Manual"} 1"#,
            r#"free_slots{gateway="infra/edge"} 61"#,
        ],
    );
    let counts = [r#"nudges_total{outcome="Changed"}"#, "converge_seconds_count", "leader"];
    assert_eq!(counts.map(|series| companion.count(series)), [1, 1, 1]);
    assert!(companion.metrics("errors").iter().all(|line| line.ends_with(" 0")));

    // A renewal brings about no pass, and still shows.
    for (day, second) in [("02", 86_400), ("03", 172_800)] {
        let status = json!({ "notAfter": format!("1970-01-{day}T00:00:00Z"), "renewalTime": "1970-01-01T00:01:00Z" });
        rig.patch(&format!("{WEB} --subresource=status"), &json!({ "status": status }));
        let series = |name, value| {
            format!(
                r#"certificate_{name}_timestamp_seconds{{gateway="infra/edge",certificate="shop/web"}} {value}"#
            )
        };
        eventually(
            || companion.metrics("certificate_"),
            [series("expiration", second), series("renewal", 60)],
        );
    }

    let (_, page) = companion.get("/metrics");
    let manual = fs::read_to_string(repository("docs/reference/operations.md")).unwrap();
    let families = page.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split_once(' '));
    let families: Vec<_> = families.map(|(name, _)| format!("| `{name}")).collect();
    assert!(families.iter().all(|row| manual.contains(row)), "{families:?}");
    assert_eq!(manual.matches("| `gateway_cert_").count(), families.len());

    rig.kubectl(&format!("delete {EDGE}"));
    eventually(of_edge, [r#"claims{gateway="",reason="GatewayNotFound"} 1"#]);
    rig.kubectl(&format!("delete {WEB}"));
    eventually(of_edge, NONE);
}

pub fn a_gateway_that_cannot_converge_says_why(rig: &mut Rig) {
    let companion = Companion::start(rig, "--patience=1");
    let stalls = |cause: &str, words: &str| {
        let series = format!(r#"not_converged{{gateway="infra/edge",cause="{cause}"}} 1"#);
        eventually(|| companion.metrics("not_converged"), [series]);
        let says =
            |event: String| event.starts_with("Warning NotConverged") && event.contains(words);
        until(|| {
            rig.events(EDGE).pop().is_some_and(says) && rig.events(WEB).pop().is_some_and(says)
        });
    };
    rig.apply(&[edge()]);
    rig.patch(POLICY, &json!({ "spec": { "mode": "monitor" } }));
    rig.create_ready(&[web()]);
    rig.apply(&[web()]);
    stalls("MonitorMode", "mode to protect");
    // The policy server would refuse this setting for the module that it runs.
    let next = json!({ "module": "registry://other.test/next:v2", "settings": { "prot": 443 } });
    rig.patch(POLICY, &json!({ "spec": next }));
    stalls("InvalidSettings", r#""prot" is not a setting"#);
    rig.kubectl(&format!("delete {POLICY}"));
    stalls("PolicyNotFound", "no ClusterAdmissionPolicy gateway-cert-policy");
    assert_eq!(rig.actions(), NONE);

    rig.deploy();
    eventually(|| rig.reasons(EDGE).pop(), Some("Converged".to_owned()));
    assert_eq!((rig.served("edge").len(), companion.metrics("not_converged").len()), (1, 0));
}

pub fn a_gateway_that_the_webhook_skips_is_reported(rig: &mut Rig) {
    let companion = Companion::start(rig, "--patience=1");
    let skipped = patched(edge(), &json!({ "metadata": { "namespace": "kubewarden" } }));
    rig.apply_working(skipped, &[patched(web(), &annotation("gateway-name", "kubewarden/edge"))]);
    eventually(|| rig.reasons("gateway edge -n kubewarden"), ["NotConverged"]);
    eventually(|| rig.reasons(WEB), ["NotConverged"]);
    let series = [
        r#"not_converged{gateway="kubewarden/edge",cause="NudgeIgnored"}"#,
        r#"claims{gateway="kubewarden/edge",reason="NotConverged"}"#,
    ];
    assert_eq!(series.map(|series| companion.count(series)), [1, 1]);
}

pub fn a_certificate_that_the_selector_hides_is_told_so(rig: &mut Rig) {
    rig.patch(POLICY, &json!({ "spec": { "settings": { "certificateSelector": "expose=true" } } }));
    rig.roll_out();
    let _companion = Companion::start(rig, "");
    rig.apply_working(edge(), &[web()]);
    eventually(|| rig.reasons(WEB), ["NotSelected"]);
    rig.kubectl(&format!("label {WEB} expose=true"));
    eventually(|| rig.reasons(WEB), ["NotSelected", "Served"]);
}
