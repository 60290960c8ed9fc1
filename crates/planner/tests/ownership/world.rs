//! The Gateway `infra/edge` under the policy, the companion, cert-manager and the garbage collector.

use gateway_cert_planner::{
    Gateway, Kind, ObjectName, Settings, plan,
    reconcile::{Defaults, Policy, ReconcilePlan, Routing},
};
use gateway_cert_support::{
    FakeCluster,
    objects::{gateway, grant, id, items, listeners, ours, text},
};
use serde_json::{Value, json};

use crate::{data_plane::SECRET, edits::Edit};

/// More than any change needs.
const PASSES: usize = 12;

pub struct World {
    pub cluster: FakeCluster,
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
        Self { cluster }
    }

    /// Makes `edit`, and then all the writes that follow from it.
    pub fn play(&mut self, edit: &Edit, observe: Observer) {
        match edit {
            Edit::Layout(layout) => {
                self.admit(&json!({ "metadata": { "annotations": { ours("layout"): layout } } }));
            }
            Edit::Gateway(patch) => self.admit(patch),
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

    fn stored(&self) -> Gateway {
        Gateway::from_json(self.cluster.get(Kind::GATEWAY, &id("infra/edge")).unwrap(), "").unwrap()
    }

    /// Stores the patched Gateway, unless the policy or the CRD rejects it.
    fn admit(&mut self, patch: &Value) {
        let edge = id("infra/edge");
        let mut json = self.cluster.patched(Kind::GATEWAY, &edge, patch);
        let written = Gateway::from_json(&json, "").unwrap();
        let settings = Settings::from_json(&Value::Null).unwrap();
        let Ok(plan) = plan(&written, Some(&self.stored()), &settings, &self.cluster) else {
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
        let (edge, stored) = (id("infra/edge"), Some(self.stored()));
        let policy = Policy::from_json(&Value::Null);
        let plan = ReconcilePlan::of(&edge, stored.as_ref(), &policy, &self.cluster).unwrap();
        let defaults = Defaults { gateway: edge, section: "https".into() };
        let routing =
            Routing::of(&plan, stored.as_ref(), &policy, &defaults, &self.cluster).unwrap();

        let nudge = plan.nudge.as_ref().map(|_| None);
        let writes = routing.edits.iter().chain(&plan.write).map(Some);
        for edit in writes.chain(nudge).chain(plan.delete.iter().map(Some)) {
            match edit {
                Some(edit) => assert!(self.cluster.edit(edit).is_some(), "{edit:?}"),
                None => self.admit(&json!({})),
            }
            observe(&self.cluster);
        }
    }
}
