//! The Gateway `infra/edge` under the policy, the companion, cert-manager and the garbage collector.

use std::time::Duration;

use gateway_cert_planner::{
    Check, Kind, ObjectName, Plan, RouteId, Settings,
    reconcile::{Defaults, Features},
};
use gateway_cert_support::{
    FakeCluster,
    companion::{WithPolicy, Worker, attached},
    data_plane::report_secrets,
    objects::{gateway, grant, id, items, ours, patched, text},
};
use serde_json::{Value, json};

use crate::{
    data_plane::SECRET,
    edits::{Edit, HOSTNAMES},
};

/// Long beside the second that four writes take here.
pub const GRACE: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub struct World {
    pub cluster: FakeCluster,
    pub settings: Value,
    pub worker: Worker,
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
        let services = Some(Defaults { gateway: id("infra/edge"), section: "https".into() });
        let worker = Worker::new(
            id("infra/edge"),
            Features { services, certificates: false, ..Features::default() },
        );
        // The owner's edits are made on purpose, and a rejection must not hide what a layout would lose.
        Self { cluster, settings: json!({ "protectRoutes": false }), worker }
    }

    pub fn with_grace() -> Self {
        let world = Self::new();
        Self {
            settings: patched(world.settings, &json!({ "gracePeriodSeconds": GRACE.as_secs() })),
            ..world
        }
    }

    /// The same under `attachRoutes`.
    pub fn attaching(self) -> Self {
        Self { settings: patched(self.settings, &json!({ "attachRoutes": true })), ..self }
    }

    /// The same with routes free to name Secrets, and with a data plane that reports on those. Each
    /// namespace has the Secret `bought`, which is valid for every hostname.
    pub fn with_own_secrets(mut self) -> Self {
        for namespace in ["infra", "shop", "blog", "wiki"] {
            self.cluster.patch(
                SECRET,
                &ObjectName::new(namespace, "bought"),
                &json!({ "names": HOSTNAMES }),
            );
        }
        Self { settings: patched(self.settings, &json!({ "allowedIssuers": "Secret/*" })), ..self }
    }

    /// Makes `edit`, and then all the writes that follow from it.
    pub fn play(&mut self, edit: &Edit, observe: Observer) {
        match edit {
            Edit::Layout(layout) => {
                self.admit(&json!({ "metadata": { "annotations": { ours("layout"): layout } } }));
            }
            Edit::Gateway(patch) => self.admit(patch),
            Edit::Wait(time) => self.cluster.waited += *time,
            Edit::Namespaced(kind, id, None) => drop(self.cluster.delete(*kind, id)),
            Edit::Namespaced(kind @ (Kind::HTTP_ROUTE | Kind::GRPC_ROUTE), id, Some(patch)) => {
                let (route, written) = (
                    RouteId { kind: *kind, id: id.clone() },
                    self.cluster.patched(*kind, id, patch),
                );
                let stored =
                    attached(&route, written, &self.cluster, &self.cluster, &self.settings);
                self.cluster.store(*kind, id, stored);
            }
            Edit::Namespaced(kind, id, Some(patch)) => {
                self.cluster.patch(*kind, id, patch);
                self.issue(id, patch);
            }
        }
        while let Some((kind, id)) = self.cluster.garbage() {
            self.cluster.delete(kind, &id);
        }
        observe(&self.cluster);
        let (cluster, spec) = (&mut self.cluster, &json!({ "settings": self.settings }));
        let after_write = &mut |cluster: &mut FakeCluster| observe(cluster);
        let api = &mut WithPolicy { cluster, spec, refuses: None, after_write };
        self.worker.settle(api);
        if self.settings["allowedIssuers"].is_string() {
            let secrets: Vec<_> = api.cluster.all(SECRET).map(|(id, _)| id.clone()).collect();
            report_secrets(api.cluster, &|secret| secrets.contains(secret));
            self.worker.settle(api);
        }
    }

    /// Whether the checks reject a route or a ListenerSet. On a Gateway with no tenants they only warn.
    pub fn is_refused(&self, edit: &Edit) -> bool {
        let Edit::Namespaced(kind, id, Some(patch)) = edit else { return false };
        let Some(check) =
            Check::of(kind.group, kind.name, "UPDATE").filter(|_| *kind != Kind::CERTIFICATE)
        else {
            return false;
        };
        let (object, settings) =
            (self.cluster.patched(*kind, id, patch), Settings::from_json(&self.settings).unwrap());
        let has_tenants = !self.annotation("allowed-namespaces").is_empty();
        let reasons = [
            "HostnameTaken",
            "HostnameNotAllowed",
            "ListenerLimit",
            "PolicyWouldDetach",
            "RoutesWouldDetach",
        ];
        let is_warned = |plan: Plan| plan.findings.iter().any(|it| reasons.contains(&it.reason()));
        let answer = check.run(&object, self.cluster.get(*kind, id), &settings, &self.cluster);
        answer.map_or(true, |plan| !has_tenants && is_warned(plan))
    }

    /// One of the Gateway's.
    pub fn annotation(&self, name: &str) -> &str {
        let gateway = self.cluster.get(Kind::GATEWAY, &self.worker.id);
        gateway.map_or("", |it| text(&it["metadata"]["annotations"][ours(name)]))
    }

    fn admit(&mut self, patch: &Value) {
        let (cluster, spec) = (&mut self.cluster, &json!({ "settings": self.settings }));
        WithPolicy { cluster, spec, refuses: None, after_write: &mut |_| () }.admit(
            &self.worker.id,
            patch,
            "",
        );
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
}
