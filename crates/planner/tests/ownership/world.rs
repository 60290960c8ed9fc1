//! The Gateway `infra/edge` under the policy, the companion, cert-manager and the garbage collector.

use std::time::Duration;

use gateway_cert_planner::{
    Gateway, GatewayWrite, Kind, ObjectName, Release, Settings,
    reconcile::{Defaults, GracePeriods, Policy, ReconcilePlan, Routing},
};
use gateway_cert_support::{
    FakeCluster,
    objects::{gateway, grant, id, items, listeners, ours, patched, text},
};
use serde_json::{Value, json};

use crate::{data_plane::SECRET, edits::Edit};

/// More than any change needs.
const PASSES: usize = 24;
/// Long beside the second that four writes take here.
pub const GRACE: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub struct World {
    pub cluster: FakeCluster,
    pub settings: Value,
    pub grace: GracePeriods,
}

/// Looks at the cluster after each write.
pub type Observer<'a> = &'a mut dyn FnMut(&FakeCluster);

impl World {
    pub fn new() -> Self {
        let sets = json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
        // The Secrets that a manual listener may have are opened by hand.
        let to =
            |name| json!({ "spec": { "to": [{ "group": "", "kind": "Secret", "name": name }] } });
        let mut cluster = FakeCluster::of([
            gateway(&sets),
            grant("certs/by-hand", &to("wild")),
            grant("shop/by-hand", &to("a")),
        ]);
        for secret in ["infra/wild", "certs/wild"] {
            cluster.patch(
                SECRET,
                &id(secret),
                &json!({ "names": ["*.apps.io", "*.eu.apps.io", "shop.io"] }),
            );
        }
        Self { cluster, settings: Value::Null, grace: GracePeriods::default() }
    }

    pub fn with_grace() -> Self {
        Self { settings: json!({ "gracePeriodSeconds": GRACE.as_secs() }), ..Self::new() }
    }

    /// Makes `edit`, and then all the writes that follow from it.
    pub fn play(&mut self, edit: &Edit, observe: Observer) {
        match edit {
            Edit::Layout(layout) => {
                self.admit(
                    &json!({ "metadata": { "annotations": { ours("layout"): layout } } }),
                    "",
                );
            }
            Edit::Gateway(patch) => self.admit(patch, ""),
            Edit::Wait(time) => self.cluster.waited += *time,
            Edit::Namespaced(kind, id, None) => drop(self.cluster.delete(*kind, id)),
            Edit::Namespaced(kind, id, Some(patch)) => {
                self.cluster.patch(*kind, id, patch);
                self.issue(id, patch);
            }
        }
        while let Some((kind, id)) = self.cluster.garbage() {
            self.cluster.delete(kind, &id);
        }
        observe(&self.cluster);
        for _ in 0..PASSES {
            let revision = self.cluster.revision;
            self.reconcile(observe);
            if self.cluster.revision == revision {
                return;
            }
        }
        panic!("the companion never comes to rest");
    }

    fn issue(&mut self, id: &ObjectName, certificate: &Value) {
        let Value::Object(spec) = &certificate["spec"] else { return };
        if certificate["status"]["conditions"][0]["status"] == "True" {
            let generation =
                &self.cluster.get(Kind::CERTIFICATE, id).unwrap()["metadata"]["generation"];
            let ready =
                json!({ "type": "Ready", "status": "True", "observedGeneration": generation });
            self.cluster.patch(
                Kind::CERTIFICATE,
                id,
                &json!({ "status": { "conditions": [ready] } }),
            );
            let secret = ObjectName::new(id.namespace(), text(&spec["secretName"]));
            // Two Certificates may share a Secret, and here neither undoes the other's names.
            let had = self.cluster.get(SECRET, &secret).map(|it| items(&it["names"]));
            let names = [had.unwrap_or_default(), items(&spec["dnsNames"])].concat();
            self.cluster.patch(SECRET, &secret, &json!({ "names": names }));
        }
    }

    /// Plays `edits` with nobody looking.
    pub fn play_all(&mut self, edits: &[Edit]) {
        for edit in edits {
            self.play(edit, &mut |_| ());
        }
    }

    /// The edit that creates an object as it is stored now, as from a backup.
    pub fn backup(&self, kind: Kind, id: &ObjectName) -> Edit {
        let generated = json!({ "metadata": {
            "uid": null, "creationTimestamp": null, "resourceVersion": null, "generation": null,
        } });
        let object = patched(self.cluster.get(kind, id).unwrap().clone(), &generated);
        match kind {
            Kind::GATEWAY => Edit::Gateway(object),
            _ => Edit::Namespaced(kind, id.clone(), Some(object)),
        }
    }

    fn stored(&self) -> Option<Gateway> {
        let stored = self.cluster.get(Kind::GATEWAY, &id("infra/edge"))?;
        Some(Gateway::from_json(stored, "").unwrap())
    }

    /// Stores the patched Gateway, unless the policy or the CRD rejects it.
    fn admit(&mut self, patch: &Value, field_manager: &str) {
        let edge = id("infra/edge");
        let mut json = self.cluster.patched(Kind::GATEWAY, &edge, patch);
        let written = Gateway::from_json(&json, "").unwrap();
        let (settings, stored) = (Settings::from_json(&self.settings).unwrap(), self.stored());
        let release = Release::from_field_manager(field_manager);
        let write = GatewayWrite {
            gateway: &written,
            old: stored.as_ref(),
            release: &release,
            settings: &settings,
        };
        let Ok(plan) = write.plan(&self.cluster) else {
            return;
        };
        if let Some(listeners) = plan.listeners {
            json["spec"]["listeners"] = json!(listeners);
        }
        assert!(listeners(&json).len() <= 64);
        if !listeners(&json).is_empty() {
            self.cluster.store(Kind::GATEWAY, &edge, json);
        }
    }

    fn reconcile(&mut self, observe: Observer) {
        let (edge, stored) = (id("infra/edge"), self.stored());
        let policy = Policy::from_json(&json!({ "spec": { "settings": self.settings } }));
        let grace = self.grace.continued_at(self.cluster.now());
        let plan = ReconcilePlan::with_grace(&edge, stored.as_ref(), &policy, grace, &self.cluster)
            .unwrap();
        let defaults = Defaults { gateway: edge, section: "https".into() };
        let routing =
            Routing::of(&plan, stored.as_ref(), &policy, &defaults, &self.cluster).unwrap();
        self.grace = routing.grace.clone();

        let nudge = plan.nudge.as_ref().map(|_| None);
        let writes = routing.edits.iter().chain(&plan.write).map(Some);
        for edit in writes.chain(nudge).chain(plan.delete.iter().map(Some)) {
            match edit {
                Some(edit) => assert!(self.cluster.edit(edit).is_some(), "{edit:?}"),
                None => self.admit(&json!({}), &plan.field_manager),
            }
            observe(&self.cluster);
        }
    }
}
