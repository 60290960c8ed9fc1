//! Looks again before each deletion. A pass with thousands takes many seconds, in which the Gateway,
//! a Certificate, a Service or a route may be back.

use std::{collections::BTreeSet, time::SystemTime};

use gateway_cert_planner::{
    ObjectName,
    reconcile::{Edit, GracePeriods, ObjectRef},
};

use super::{
    cache::{Cache, Snapshot},
    pass::{self, Planned},
};

pub struct Deletions<'a> {
    gateway: &'a ObjectName,
    cache: &'a Cache,
    grace: (&'a GracePeriods, SystemTime),
    /// What the latest plan was made from.
    snapshot: Snapshot,
    /// What that plan deletes. `None` while it is the pass's own.
    due: Option<BTreeSet<ObjectRef>>,
}

impl<'a> Deletions<'a> {
    pub fn new(
        gateway: &'a ObjectName,
        cache: &'a Cache,
        grace: (&'a GracePeriods, SystemTime),
        snapshot: Snapshot,
    ) -> Self {
        Self { gateway, cache, grace, snapshot, due: None }
    }

    /// It plans again where it could just give up, or a tenant could keep an object by changing its
    /// Certificate all the time.
    pub fn is_still_due(&mut self, deletion: &Edit) -> bool {
        let namespace = deletion.written_for_namespace();
        if self.cache.has_changed(self.gateway, &self.snapshot, namespace) {
            let (grace, now) = self.grace;
            let Ok(Planned { pass, snapshot, .. }) =
                pass::plan(self.gateway, self.cache, &self.snapshot.scope, grace, now)
            else {
                return false;
            };
            self.due = Some(pass.deletions().map(|it| (it.kind, it.id.clone())).collect());
            self.snapshot = snapshot;
        }
        self.cache.unsynced().is_empty()
            && self.due.as_ref().is_none_or(|it| it.contains(&(deletion.kind, deletion.id.clone())))
    }
}

#[cfg(test)]
mod tests {
    use gateway_cert_planner::{GATEWAY_ANNOTATION, Kind, NAME, OWNER_LABEL, Scope};
    use gateway_cert_support::{
        manifests::{annotation, edge, web},
        objects::{gateway, grant, id, patched, text},
    };
    use serde_json::{Value, json};

    use super::*;
    use crate::{controller::features::Features, policy::PolicySource};

    fn put(cache: &Cache, kind: Kind, object: Value) {
        let [namespace, name] = ["namespace", "name"].map(|it| text(&object["metadata"][it]));
        let id = ObjectName::new(namespace, name);
        cache.put(kind, &id, Some(serde_json::from_value(object).unwrap()));
    }

    /// Whether the grant of `shop/web`, whose Gateway is gone, is still deleted after `change`.
    fn is_deleted_after(change: impl FnOnce(&Cache)) -> bool {
        let (cache, edge) = (
            Cache::new(PolicySource::in_kubewarden("policy"), &[], Features::default()),
            id("infra/edge"),
        );
        let ours = json!({
            "metadata": { "labels": { OWNER_LABEL: NAME }, "annotations": { GATEWAY_ANNOTATION: "infra/edge" } },
            "spec": { "to": [{ "group": "", "kind": "Secret", "name": "web-tls" }] },
        });
        put(&cache, Kind::POLICY, json!({ "metadata": { "name": "policy" } }));
        put(&cache, Kind::CERTIFICATE, web());
        put(&cache, Kind::GRANT, grant("shop/ours", &ours));
        let grace = (&GracePeriods::default(), SystemTime::UNIX_EPOCH);
        let Planned { pass, snapshot, .. } =
            pass::plan(&edge, &cache, Scope::CLUSTER, grace.0, grace.1).unwrap();
        change(&cache);
        Deletions::new(&edge, &cache, grace, snapshot).is_still_due(&pass.plan.delete[0])
    }

    #[test]
    fn a_gateway_that_is_back_keeps_what_it_needs_and_no_more() {
        assert!(is_deleted_after(|_| ()));
        assert!(!is_deleted_after(|cache| put(cache, Kind::GATEWAY, edge())));
        assert!(is_deleted_after(|cache| put(cache, Kind::GATEWAY, gateway(&json!({})))));
    }

    #[test]
    fn a_tenant_keeps_nothing_by_changing_its_certificate() {
        let changed = patched(web(), &annotation("allowed-routes", "All"));
        assert!(is_deleted_after(|cache| put(cache, Kind::CERTIFICATE, changed)));
    }

    #[test]
    fn nothing_is_deleted_once_a_watch_has_failed() {
        assert!(!is_deleted_after(|cache| cache.set_synced(Kind::GATEWAY, false)));
    }
}
