//! Replicas of the policy server, each with a cache and with settings of its own age.

use gateway_cert_planner::{
    Finding, Gateway, GatewayWrite, Kind, ObjectName, Plan, Release, RouteId, Settings,
};
use gateway_cert_support::{companion::attached, objects::listeners};
use serde_json::{Value, json};

use super::{
    Simulation, kinds,
    rules::{self, Admitted},
    server::{Watch, policy},
};

#[derive(Default)]
pub struct Replica {
    pub watch: Watch,
}

impl Simulation {
    /// Merges `patch` into a Gateway, through either replica. Tells whether that was accepted.
    pub(super) fn write_gateway(
        &mut self,
        id: &ObjectName,
        patch: &Value,
        (field_manager, unreleased): (&str, Option<&[(String, String)]>),
    ) -> bool {
        let lists =
            [Kind::CERTIFICATE, Kind::CLASS, Kind::LISTENER_SET, Kind::NAMESPACE, Kind::GRANT];
        let failing = self.goes_wrong(4).then(|| self.pick(&lists));
        let replica = self.rng.usize(..2);
        let seen = &self.replicas[replica].watch.seen;
        let host = seen.clone().failing(failing.map(|kind| (kind.name, "outage")));
        let settings = Settings::from_json(&policy(seen)["spec"]["settings"]).unwrap();

        let written = self.server.objects.patched(Kind::GATEWAY, id, patch);
        let old = self.server.objects.get(Kind::GATEWAY, id);
        let read = |json| Gateway::from_json(json, "").unwrap();
        let release = Release::from_field_manager(field_manager);
        let (gateway, before) = (read(&written), old.map(read));
        let write = GatewayWrite {
            gateway: &gateway,
            old: before.as_ref(),
            release: &release,
            settings: &settings,
        };
        let answer = write.plan(&host);
        let said = answer.as_ref().map_or_else(|it| vec![it.to_string()], Plan::warnings);
        self.trace.push(format!("  replica {replica} says {said:?}"));
        let Ok(plan) = answer else { return false };

        // Without grants, only a change of Secret waits. A list that only the stored Gateway needs
        // skips a check, and nothing else.
        let is_skipped = plan.findings.iter().any(|it| matches!(it, Finding::Unchecked { .. }));
        let is_edit = old.is_some_and(|old| *old != written);
        let outage = host.has_failed() && failing != Some(Kind::GRANT) && !(is_edit && is_skipped);

        let store = |plan: Plan| {
            let mut stored = written.clone();
            if let Some(listeners) = plan.listeners {
                stored["spec"]["listeners"] = json!(listeners);
            }
            stored
        };
        let stored = store(plan);
        let with_every_list = host.has_failed().then(|| {
            let settings = &settings.clone().confirming_all();
            GatewayWrite { settings, ..write }.plan(seen).map_or(Value::Null, store)
        });
        // With no listener written or stored, that is for the API server to refuse.
        if listeners(&stored).is_empty() && old.is_none_or(|old| rules::holdings(old).is_empty()) {
            return false;
        }
        Admitted {
            id,
            old,
            written: &written,
            stored: &stored,
            seen,
            outage,
            with_every_list: with_every_list.as_ref(),
            unreleased,
        }
        .check(&mut self.met);
        self.server.store(Kind::GATEWAY, id, stored);
        true
    }

    /// Merges `patch` into a route, which either replica attaches. Gives the route as it is stored.
    pub(super) fn write_route(&mut self, route: &RouteId, patch: &Value) -> Value {
        let (seen, cluster) =
            (&self.replicas[self.rng.usize(..2)].watch.seen, &self.server.objects);
        let written = cluster.patched(route.kind, &route.id, patch);
        let stored =
            attached(route, written.clone(), cluster, seen, &policy(seen)["spec"]["settings"]);
        if stored != written {
            self.meet("a route that the policy attaches");
        }
        self.server.store(route.kind, &route.id, stored.clone());
        stored
    }

    pub(super) fn feed_policy(&mut self) {
        let replica = self.rng.usize(..2);
        let watch = &mut self.replicas[replica].watch;
        let Some(kind) = self.rng.choice(watch.behind(&self.server).collect::<Vec<_>>()) else {
            return;
        };
        for id in (0..self.rng.u8(1..5)).filter_map(|_| watch.next(kind, &self.server)) {
            self.trace.push(format!("Replica {replica} sees {} {}", kind.name, id.as_str()));
        }
    }

    pub(super) fn restart_policy(&mut self) {
        let replica = self.rng.usize(..2);
        self.trace.push(format!("Replica {replica} restarts"));
        kinds().for_each(|kind| self.replicas[replica].watch.relist(kind, &self.server));
    }
}
