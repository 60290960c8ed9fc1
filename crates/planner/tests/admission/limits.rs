//! The limits on a Certificate's `dnsNames`, and on the shared listener.

use serde_json::{Value, json};

use gateway_cert_support::{
    admission::Admission,
    objects::{claiming, gateway, grant, patched},
};

const MOST: usize = 5000;

fn edge(annotation: &str, value: &str) -> Value {
    let annotations = json!({ format!("gateway-cert-operator.io/{annotation}"): value });
    gateway(&json!({ "metadata": { "annotations": annotations } }))
}

fn count(gateway: &Value) -> usize {
    gateway["spec"]["listeners"].as_array().unwrap().len()
}

#[test]
fn a_certificate_with_too_many_names_is_refused_alone_and_once() {
    let beside = |names| {
        let certificates = vec![claiming("infra/app", 1), claiming("infra/many", names)];
        Admission::of(&gateway(&json!({})), None, certificates).answer()
    };
    assert_eq!(count(&beside(MOST).mutated.unwrap()), 64);
    for names in [MOST + 1, 100_000] {
        let answer = beside(names);
        assert_eq!(answer.reasons(), ["ListenerLimit"]);
        assert!(answer.warnings[0].contains(&format!("it has {names} dnsNames")));
        assert_eq!(count(&answer.mutated.unwrap()), 2);
    }
}

#[test]
fn one_that_grows_past_the_limit_keeps_what_it_serves_and_gains_nothing() {
    let admit = |stored: &Value, id, names| {
        let objects = vec![claiming(id, names), grant("shop/all", &json!({}))];
        Admission::of(stored, Some(stored), objects).answer()
    };
    for (written, id) in [
        (edge("layout", "per-hostname"), "infra/many"),
        (edge("layout", "shared"), "infra/many"),
        (edge("allowed-namespaces", "shop"), "shop/many"),
    ] {
        let stored = admit(&written, id, 2).mutated.unwrap();
        assert_eq!(admit(&stored, id, MOST + 1).mutated, None, "{written}");

        // With no word on who is allowed, what is served is adopted.
        let unstated = json!({ "gateway-cert-operator.io/allowed-namespaces": null });
        let adopted = patched(stored, &json!({ "metadata": { "annotations": unstated } }));
        assert_eq!(admit(&adopted, id, MOST + 1).mutated, None, "{written}");
    }
}

#[test]
fn it_keeps_nothing_without_consent() {
    let stored =
        Admission::of(&edge("allowed-namespaces", "shop"), None, vec![claiming("shop/many", 1)]);
    let stored = stored.answer().mutated.unwrap();
    let closed = patched(
        stored.clone(),
        &json!({ "metadata": edge("allowed-namespaces", "blog")["metadata"] }),
    );
    let answer =
        Admission::of(&closed, Some(&stored), vec![claiming("shop/many", MOST + 1)]).answer();
    assert_eq!(count(&answer.mutated.unwrap()), 1);
}

#[test]
fn the_shared_listener_holds_64_secrets_and_keeps_them_while_their_hostnames_would_not_fit_singly()
{
    let certificates: Vec<_> = (10..75).map(|n| claiming(&format!("infra/c{n}"), 2)).collect();
    let answer = Admission::of(&edge("layout", "shared"), None, certificates.clone()).answer();
    assert_eq!(answer.reasons(), ["ListenerLimit"; 2]);
    let stored = answer.mutated.unwrap();
    assert_eq!(
        stored["spec"]["listeners"][1]["tls"]["certificateRefs"].as_array().unwrap().len(),
        64
    );

    let answer =
        Admission::of(&gateway(&json!({})), Some(&stored), certificates[..64].into()).answer();
    assert_eq!(answer.reasons()[0], "ListenerLimit");
    assert_eq!(answer.mutated.unwrap()["spec"], stored["spec"]);
}

#[test]
fn the_shared_listener_takes_a_slot_beside_the_others() {
    let stored = Admission::of(&edge("layout", "shared"), None, vec![claiming("infra/frozen", 1)]);
    let stored = stored.answer().mutated.unwrap();
    let certificates = vec![claiming("infra/frozen", MOST + 1), claiming("infra/many", 70)];
    let answer = Admission::of(&gateway(&json!({})), Some(&stored), certificates).answer();
    assert_eq!(count(&answer.mutated.unwrap()), 64);
}

#[test]
fn hostnames_leave_the_shared_listener_only_if_all_fit_and_it_too_if_it_must_stay() {
    // The Gateway has room for 63.
    for (is_frozen, names, listeners) in
        [(false, 62, 64), (false, 63, 2), (true, 62, 64), (true, 63, 2)]
    {
        let certificates =
            |first| vec![claiming("infra/first", first), claiming("infra/many", names)];
        let stored = Admission::of(&edge("layout", "shared"), None, certificates(1));
        let stored = stored.answer().mutated.unwrap();
        let certificates = certificates(if is_frozen { MOST + 1 } else { 1 });
        let answer = Admission::of(&gateway(&json!({})), Some(&stored), certificates).answer();
        assert_eq!(count(&answer.mutated.unwrap()), listeners, "{is_frozen} {names}");
    }
}
