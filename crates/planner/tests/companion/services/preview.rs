//! What `plan` and `explain` show while a hostname waits for a Service's route.

use std::time::UNIX_EPOCH;

use gateway_cert_planner::{
    Finding, ObjectName, Preview, Settings, Write,
    explain::{Admission, Explainer, Link, LinkState, Sources, Step},
};
use gateway_cert_support::objects::ours;
use serde_json::{Value, json};

use super::Routed;

fn settings() -> Settings {
    Settings::from_json(&json!({ "allowedNamespaces": "*=*" })).unwrap()
}

fn ready() -> Value {
    json!({ "conditions": [{ "type": "Ready", "status": "True" }] })
}

impl Routed {
    /// `a.example.com` is routed on the manual wildcard, and has just got a Ready Certificate.
    fn with_a_new_certificate() -> Self {
        let mut routed = Self::serving("a.example.com");
        routed.world.claim("shop/a", "a-tls", &["a.example.com"]);
        routed.world.certificates.get_mut("shop/a").unwrap()["status"] = ready();
        routed
    }

    fn set_layout(&mut self, layout: &str) {
        let gateway = &mut self.world.gateway;
        gateway["spec"]["allowedListeners"] = json!({ "namespaces": { "from": "All" } });
        gateway["metadata"]["annotations"] = json!({ ours("layout"): layout });
    }

    fn preview(&self) -> Preview<'_> {
        let write = Write { manifest: &self.world.gateway, stored: Some(&self.world.gateway) };
        let id = ObjectName::new("infra", "edge");
        Preview::of(&id, Some(write), &settings(), &self.world.cluster()).unwrap()
    }

    fn last_link(&self, hostname: &str, admission: &Admission) -> Link {
        let (previews, settings) = ([self.preview()], settings());
        let (features, now) = (&self.world.worker.features, UNIX_EPOCH);
        let sources =
            Sources { previews: &previews, settings: &settings, admission, features, now };
        let explainer = Explainer::new(&sources, &self.world.cluster());
        explainer.unwrap().hostname(&hostname.parse().unwrap()).remove(0).links.pop().unwrap()
    }

    #[track_caller]
    fn assert_ends_as_previewed(&mut self) {
        let names = |listeners: &Value| -> Vec<Value> {
            listeners.as_array().unwrap().iter().map(|it| it["name"].clone()).collect()
        };
        let preview = self.preview();
        let reasons: Vec<_> = preview.findings.iter().map(Finding::reason).collect();
        assert!(!reasons.contains(&"RoutesWouldDetach"), "{reasons:?}");
        let previewed = names(&json!(preview.listeners));
        assert_ne!(previewed, names(&self.world.gateway["spec"]["listeners"]));
        self.settle();
        assert_eq!(previewed, names(&self.world.gateway["spec"]["listeners"]));
    }
}

#[test]
fn a_new_certificate_that_waits_for_the_route_and_then_a_grant_is_shown_with_its_listener() {
    Routed::with_a_new_certificate().assert_ends_as_previewed();
}

#[test]
fn a_change_of_layout_is_shown_as_the_companion_completes_it() {
    for (from, to) in [
        ("per-hostname", "shared"),
        ("shared", "per-hostname"),
        ("listener-set", "per-hostname"),
        ("listener-set", "shared"),
    ] {
        let mut routed = Routed::serving("shop.test");
        for layout in [from, to] {
            routed.settle();
            routed.set_layout(layout);
            routed.world.gateway["metadata"]["annotations"][ours("detach-routes")] = "true".into();
        }
        routed.assert_ends_as_previewed();
    }
}

#[test]
fn a_route_that_its_service_pins_to_a_listener_is_still_shown_as_the_obstacle() {
    let mut routed = Routed::serving("shop.test");
    routed.annotate("shop/web", "section-name", "auto-web-shop-test");
    routed.settle();
    routed.set_layout("shared");
    let preview = routed.preview();
    assert!(!preview.has_changes());
    assert!(preview.findings.iter().any(|it| it.reason() == "RoutesWouldDetach"));
}

#[test]
fn explain_names_the_route_that_the_listener_waits_for_and_its_service() {
    let mut routed = Routed::serving("shop.test");
    routed.world.web()["status"] = ready();
    routed.set_layout("shared");

    let link = routed.last_link("shop.test", &Admission::Protects);
    assert_eq!((link.step, link.state), (Step::Listener, LinkState::Broken));
    assert!(link.sentence.starts_with("HTTPRoute infra/shop-web does not name auto-https yet."));
    assert_eq!(link.fix.unwrap().arguments, ["describe", "service/web", "-n", "shop"]);

    let link = routed.last_link("shop.test", &Admission::Ahead);
    assert_eq!((link.step, link.state), (Step::Routes, LinkState::Unknown));

    routed.world.make(&routed.routing().edits);
    let link = routed.last_link("shop.test", &Admission::Protects);
    assert!(link.sentence.contains("Any write brings it"), "{}", link.sentence);
}
