//! Seeded histories in which the condition, the Events, the metrics, `list` and `explain` are compared.

use std::collections::{BTreeMap, BTreeSet};

use gateway_cert_planner::{
    Kind, Preview, Settings, Write,
    explain::{Admission, Explainer, Row, Sources, Step as Link},
};
use gateway_cert_support::objects::{id, listeners, text};
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::{Value, json};

use super::{EDGE, Tenants, asking};

const OBJECTS: &[&str] = &["shop/a", "shop/b", "blog/a"];
const HOSTNAMES: &[&str] = &["a.common.test", "b.common.test", "a.shop.apps.test", "bank.test"];

#[derive(Clone, Debug)]
enum Step {
    /// A route with its hostname, its issuer, and whether the data plane accepts it.
    Route(&'static str, &'static str, &'static str, &'static str),
    /// A hand-written Certificate with its hostname and its Secret.
    Claim(&'static str, &'static str, &'static str),
    Issue(&'static str),
    Layout(&'static str),
    /// Whether the Gateway has an address, and whether its listeners are programmed.
    Report(bool, &'static str),
}

fn step() -> impl Strategy<Value = Step> {
    let (object, hostname, mostly) =
        (select(OBJECTS), select(HOSTNAMES), select(&["True", "True", "False"][..]));
    prop_oneof![
        4 => (object.clone(), hostname.clone(), select(&["ca", "ca", "other"][..]), mostly.clone())
            .prop_map(|(id, hostname, issuer, accepted)| Step::Route(id, hostname, issuer, accepted)),
        2 => (object, hostname, select(&["one", "two"][..])).prop_map(|(id, hostname, secret)| Step::Claim(id, hostname, secret)),
        4 => mostly.clone().prop_map(Step::Issue),
        1 => select(&["per-hostname", "shared", "listener-set"][..]).prop_map(Step::Layout),
        3 => (prop::bool::weighted(0.8), mostly).prop_map(|(has_address, it)| Step::Report(has_address, it)),
    ]
}

fn condition(r#type: &str, status: &str) -> Value {
    json!([{ "type": r#type, "status": status }])
}

impl Tenants {
    fn take(&mut self, step: &Step) {
        match *step {
            Step::Route(name, hostname, issuer, accepted) => {
                self.route(name, &[hostname]);
                self.put(Kind::HTTP_ROUTE, name, &asking("cluster-issuer", issuer));
                let parent = json!({ "parentRef": { "namespace": "infra", "name": "edge" }, "conditions": condition("Accepted", accepted) });
                self.put(Kind::HTTP_ROUTE, name, &json!({ "status": { "parents": [parent] } }));
            }
            Step::Claim(name, hostname, secret) => {
                self.put(
                    Kind::CERTIFICATE,
                    name,
                    &json!({ "spec": { "dnsNames": [hostname], "secretName": secret } }),
                );
            }
            Step::Issue(status) => {
                for name in self.certificates().into_iter().map(id).collect::<Vec<_>>() {
                    self.set_ready(name.as_str(), status);
                }
            }
            Step::Layout(layout) => self.configure(&json!({ "layout": layout })),
            Step::Report(has_address, programmed) => {
                for kind in [Kind::GATEWAY, Kind::LISTENER_SET] {
                    for (id, object) in self.cluster.clone().all(kind) {
                        let report = |it: &Value| json!({ "name": it["name"], "conditions": condition("Programmed", programmed) });
                        let reports: Vec<_> = listeners(object).iter().map(report).collect();
                        let addresses =
                            Vec::from_iter(has_address.then(|| json!({ "value": "192.0.2.1" })));
                        self.cluster.patch(
                            kind,
                            id,
                            &json!({ "status": { "addresses": addresses, "listeners": reports } }),
                        );
                    }
                }
            }
        }
        self.settle();
    }

    /// Gives the states that were met.
    fn assert_all_agree(&self) -> Vec<String> {
        let (settings, edge) = (Settings::from_json(&self.spec["settings"]).unwrap(), id(EDGE));
        let manifest = self.cluster.get(Kind::GATEWAY, &edge).unwrap();
        let write = Some(Write { manifest, stored: Some(manifest) });
        let previews = &[Preview::of(&edge, write, &settings, &self.cluster).unwrap()];
        let (admission, features, now) =
            (&Admission::Protects, &self.workers[&edge].features, self.cluster.now());
        let sources = Sources { previews, settings: &settings, admission, features, now };
        let explainer = Explainer::new(&sources, &self.cluster).unwrap();

        // The others are rows of routes that rely on another namespace's claim, or have no listener.
        let is_claim_or_request = |row: &Row| match &row.certificate {
            Some(certificate) => certificate.namespace() == row.namespace,
            None => row.listener.is_none() && row.state != "NoMatchingListener",
        };
        let rows: Vec<_> = explainer.list().into_iter().filter(is_claim_or_request).collect();
        let mut counts = BTreeMap::from([("Pending", 0), ("Served", 0)]);
        for row in &rows {
            *counts.entry(&row.state).or_default() += 1;
            let Some(certificate) = &row.certificate else {
                self.assert_request_is_told(row, &explainer);
                continue;
            };
            let condition = self.condition(certificate.as_str());
            assert_eq!(
                (text(&condition["reason"]), condition["status"] == "True"),
                (&*row.state, row.state == "Served")
            );
            let events = self
                .all_events
                .iter()
                .filter(|it| it.to == (Kind::CERTIFICATE, certificate.clone()));
            let mut statuses = events
                .filter(|it| it.reason == row.state || !it.note.contains("has a listener for"));
            assert_eq!(statuses.next_back().map(|it| &it.reason), Some(&row.state), "{row:?}");
            let [explanation] = &explainer.certificate(certificate)[..] else { panic!("{row:?}") };
            // A hostname that has no route yet is served, and `explain` goes on to say that it needs one.
            match (explanation.broken().map(|it| it.step), &*row.state) {
                (None | Some(Link::Routes), "Served") | (Some(Link::Routes), "RoutesRefused") => {}
                (step, state) => assert!(
                    step.is_some_and(|it| it != Link::Routes) && state != "Served",
                    "{explanation:?}"
                ),
            }
        }
        assert_eq!(counts, self.claims);
        rows.into_iter().map(|row| row.state).collect()
    }

    fn assert_request_is_told(&self, row: &Row, explainer: &Explainer) {
        let is_told = |event: &super::Event<_>| event.reason == row.state;
        let mut events = self
            .all_events
            .iter()
            .filter(|it| it.to.0 == Kind::HTTP_ROUTE && it.to.1.namespace() == row.namespace);
        assert!(events.any(is_told), "{row:?}");
        let explanations = explainer.hostname(&row.hostname.as_ref().unwrap().parse().unwrap());
        let sentence = row.message.as_deref().unwrap();
        let has_cause = explanations.iter().any(|it| {
            let said = it
                .links
                .iter()
                .map(|link| link.sentence.clone())
                .chain(it.rivals.iter().map(ToString::to_string));
            said.into_iter().any(|line| line.starts_with(&row.state) && line.contains(sentence))
        });
        assert!(has_cause, "{row:?} {explanations:?}");
    }
}

#[test]
fn the_condition_the_events_the_metrics_list_and_explain_agree_on_each_hostname() {
    let met = std::cell::RefCell::new(BTreeSet::new());
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&vec(step(), 1..12), |steps| {
        let mut tenants = Tenants::new();
        tenants.put(
            Kind::GATEWAY,
            EDGE,
            &json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } }),
        );
        for step in [Step::Report(true, "True")].iter().chain(&steps) {
            tenants.take(step);
            met.borrow_mut().extend(tenants.assert_all_agree());
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    let states = "DuplicateCertificate HostnameNotAllowed HostnameTaken IssuerNotAllowed ListenerFault NotIssued Pending RoutesRefused Served";
    assert_eq!(Vec::from_iter(met.into_inner()).join(" "), states);
}
