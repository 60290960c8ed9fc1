//! What must hold for every write, over random Gateways, Certificates and histories of edits.
//!
//! The seed is fixed. `PROPTEST_CASES=20000` searches further.
#![cfg(test)]

mod rules;

use std::{cell::RefCell, collections::BTreeSet};

use gateway_cert_planner::{
    Finding, Gateway, ObjectName, Scope,
    reconcile::{Features, GracePeriods, Pass, PassInput, Policy},
};
use gateway_cert_support::{
    objects::listeners,
    writes::{self, NAMESPACES, Outcome, Write, managed, manual_of},
};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;

use rules::{history, holder, is_adopting, is_allowed, is_claimed, is_displaced, is_withdrawn};

fn for_each_write(check: impl Fn(&Write, Result<Outcome, Finding>)) {
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&writes::steps(), |steps| {
        for write in writes::writes(steps) {
            check(&write, write.admit());
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

fn for_each_accepted(check: impl Fn(&Write, &Outcome)) {
    for_each_write(|write, result| result.iter().for_each(|outcome| check(write, outcome)));
}

fn has(outcome: &Outcome, reason: &str) -> bool {
    outcome.findings.iter().any(|finding| finding.reason() == reason)
}

fn same_claim(a: &Value, b: &Value) -> bool {
    (&a["name"], &a["hostname"], holder(a)) == (&b["name"], &b["hostname"], holder(b))
}

#[test]
fn the_result_is_valid_for_the_crd() {
    for_each_accepted(|write, outcome| {
        rules::assert_valid(&outcome.stored);
        let had_one = !listeners(&write.object).is_empty() || !history(write).is_empty();
        assert!(!had_one || !listeners(&outcome.stored).is_empty());
    });
}

#[test]
fn admitting_the_result_again_mutates_nothing() {
    for_each_accepted(|write, Outcome { stored, .. }| {
        for old in [Some(stored.clone()), None] {
            let again = Write { object: stored.clone(), old, ..write.clone() };
            assert!(!again.admit().unwrap().mutated);
        }
    });
}

#[test]
fn the_order_of_the_list_changes_nothing() {
    for_each_write(|write, result| {
        let mut shuffled = write.clone();
        shuffled.certificates.reverse();
        shuffled.certificates.rotate_left(write.certificates.len() / 3);
        assert_eq!(shuffled.admit(), result);
    });
}

#[test]
fn manual_listeners_come_first_and_untouched_then_the_stored_ones_and_then_the_new() {
    for_each_accepted(|write, outcome| {
        let mut sorted = managed(&outcome.stored);
        let stored = managed(write.old.as_ref().unwrap_or(&write.object));
        let position =
            |listener: &Value| stored.iter().position(|it| it["name"] == listener["name"]);
        sorted.sort_by_key(|it| (position(it).unwrap_or(usize::MAX), it["name"].as_str()));
        let expected = manual_of(&write.object).into_iter().chain(sorted);
        assert!(listeners(&outcome.stored).iter().eq(expected));
    });
}

#[test]
fn a_served_hostname_whose_claim_stands_is_never_lost_or_renamed() {
    for_each_accepted(|write, outcome| {
        for served in history(write) {
            let backed =
                is_claimed(write, served) && (is_allowed(write, served) || is_adopting(write));
            if (backed || (write.outage && !is_withdrawn(write, served)))
                && !is_displaced(write, served)
            {
                assert!(managed(&outcome.stored).iter().any(|l| same_claim(l, served)), "{served}");
            }
        }
    });
}

#[test]
fn no_listener_goes_without_a_word() {
    for_each_accepted(|write, outcome| {
        let after = managed(&outcome.stored);
        let lost = history(write).into_iter().filter(|l| !after.iter().any(|a| same_claim(a, l)));
        for listener in lost {
            assert!(outcome.findings.iter().any(|finding| matches!(
                finding,
                Finding::ListenerRemoved { listener: reported, .. } if serde_json::json!(reported) == *listener
            )));
        }
    });
}

#[test]
fn nobody_gains_or_changes_a_listener_without_a_claim_and_consent() {
    for_each_accepted(|write, outcome| {
        let sole = listeners(&outcome.stored).len() == 1 && has(outcome, "LastListener");
        for listener in managed(&outcome.stored) {
            let as_found = history(write).contains(&listener);
            let claimed = !write.outage && is_claimed(write, listener);
            let earned = claimed && is_allowed(write, listener);
            let kept = as_found
                && ((write.outage && !is_withdrawn(write, listener))
                    || (claimed && is_adopting(write)));
            assert!(earned || kept || sole, "{listener}");
        }
    });
}

#[test]
fn a_refused_tenant_changes_nothing_for_anyone_else() {
    for_each_accepted(|write, outcome| {
        // A manual listener with a Certificate's Secret serves that Certificate too.
        let winners: Vec<_> = listeners(&outcome.stored)
            .iter()
            .filter(|it| it["tls"].is_object())
            .map(holder)
            .collect();
        for &tenant in NAMESPACES.iter().filter(|namespace| !winners.contains(namespace)) {
            let mut without = write.clone();
            without.certificates.retain(|cert| cert.namespace != tenant);
            let without = without.admit().unwrap();

            let of_others = outcome.findings.iter().filter(|finding| match finding {
                Finding::CertificateError { certificate, .. }
                | Finding::Refused { certificate, .. } => certificate.namespace() != tenant,
                _ => true,
            });
            assert_eq!(without.stored, outcome.stored);
            assert!(without.findings.iter().eq(of_others));
        }
    });
}

#[test]
fn only_added_manual_listeners_get_a_write_rejected() {
    for_each_write(|write, result| {
        if let Err(finding) = result {
            assert_eq!(finding.reason(), "ListenerLimit");
            assert!(manual_of(&write.object).len() + history(write).len() > 64);
        }
    });
}

#[test]
fn the_companion_agrees_with_the_policy_and_grants_each_consented_tenant_a_secret_of_its_own() {
    let (id, policy) = (ObjectName::new("infra", "edge"), Policy::from_json(&Value::Null));
    for_each_accepted(|write, Outcome { stored, .. }| {
        let at_rest = Write { object: stored.clone(), ..write.clone() };
        let gateway = Gateway::from_json(stored, "default").unwrap();
        let (cluster, features) = (at_rest.cluster(), &Features::default());
        let (grace, scope) =
            (GracePeriods::default().continued_at(cluster.now()), Scope::default());
        let pass =
            PassInput { id: &id, stored: Some(&gateway), policy: &policy, features, grace, scope }
                .plan(&cluster);
        assert_eq!(pass.is_err(), write.outage);
        let Ok(Pass { plan, .. }) = pass else { return };
        assert_eq!((&plan.nudge, &plan.obstacle), (&None, &None));
        let grants: Vec<_> = plan.writes().collect();

        let earned = |l: &&Value| is_claimed(&at_rest, l) && is_allowed(&at_rest, l);
        let mut tenants: BTreeSet<_> =
            managed(stored).into_iter().filter(earned).map(holder).collect();
        tenants.remove("infra");
        assert_eq!(tenants, grants.iter().map(|grant| grant.id.namespace()).collect());
        for grant in grants {
            let owner = &grant.json["metadata"]["ownerReferences"][0]["name"];
            let secret = &grant.json["spec"]["to"][0]["name"];
            assert!(write.certificates.iter().any(|cert| {
                cert.namespace == grant.id.namespace()
                    && cert.name == *owner
                    && cert.secret == *secret
            }));
        }
    });
}

/// The properties above prove little unless the histories reach the hard cases.
#[test]
fn the_histories_meet_every_rule() {
    let seen = RefCell::new(BTreeSet::new());
    for_each_write(|_, result| match result {
        Ok(outcome) => seen.borrow_mut().extend(outcome.findings.iter().map(Finding::reason)),
        Err(_) => seen.borrow_mut().extend(["a rejection"]),
    });
    let expected = "DuplicateCertificate, EditUndone, HostnameNotAllowed, HostnameTaken, InvalidAnnotation, \
        InvalidCertificate, InvalidHostname, LastListener, ListenerLimit, ListenerRemoved, \
        LookupFailed, MissingReferenceGrant, NamespaceNotAllowed, NoDNSNames, NotIssued, \
        PortConflict, ShadowsListener, a rejection";
    assert_eq!(Vec::from_iter(seen.into_inner()).join(", "), expected);
}
