//! The companion's worker for one Gateway, with no API server and no clock. It sends the planner's
//! steps as the real one does.

use gateway_cert_planner::{
    Check, Gateway, GatewayWrite, Kind, LookupError, ObjectName, Release, RouteId, Scope, Settings,
    reconcile::{
        Addressee, Edit, Event, EventHistory, Features, GracePeriods, Nudge, ObjectRef, Outcome,
        Pass, PassInput, Policy, Recipient, Report, RouteNudge, Step, Tally, Verdicts,
    },
};
use serde_json::{Value, json};

use crate::{
    FakeCluster,
    objects::{listeners, patched},
};

/// Where a worker reads and writes.
pub trait ApiServer {
    fn cluster(&self) -> FakeCluster;
    fn policy(&self) -> Policy;
    /// The error is the message of a refusal.
    fn edit(&mut self, edit: &Edit) -> Result<(), String>;
    fn nudge(&mut self, gateway: &ObjectName, nudge: &Nudge);
    fn nudge_route(&mut self, route: &RouteId);
}

/// What a worker keeps from pass to pass.
#[derive(Clone)]
pub struct Worker {
    pub id: ObjectName,
    pub features: Features,
    /// Whether the Gateway has had its time to converge.
    pub is_overdue: bool,
    pub grace: GracePeriods,
    pub verdicts: Verdicts,
    /// The claims of all passes, and then the Services.
    pub counts: [Tally; 2],
    claims: EventHistory,
    services: EventHistory<ObjectName>,
    requests: EventHistory<ObjectRef>,
    records: EventHistory<ObjectRef>,
}

/// What one pass did.
pub struct Done {
    /// It had no step to send.
    pub was_at_rest: bool,
    pub report: Report,
    /// The new Events, each with the `uid` of its object.
    pub events: Vec<(Event<ObjectRef>, String)>,
}

impl Worker {
    pub fn new(id: ObjectName, features: Features) -> Self {
        let (is_overdue, grace, verdicts, counts, claims, services, requests, records) =
            Default::default();
        Self {
            id,
            features,
            is_overdue,
            grace,
            verdicts,
            counts,
            claims,
            services,
            requests,
            records,
        }
    }

    /// The next pass, which is not carried out.
    pub fn plan(&self, api: &impl ApiServer) -> Result<Pass, LookupError> {
        let cluster = api.cluster();
        let (Self { id, features, .. }, stored) = (self, cluster.gateway(&self.id));
        let (grace, scope) = (self.grace.continued_at(cluster.now()), Scope::default());
        PassInput { id, stored: stored.as_ref(), policy: &api.policy(), features, grace, scope }
            .plan(&cluster)
    }

    pub fn pass(&mut self, api: &mut impl ApiServer) -> Done {
        self.carry_out(&self.plan(api).unwrap(), api)
    }

    pub fn carry_out(&mut self, pass: &Pass, api: &mut impl ApiServer) -> Done {
        let (mut made, mut failed, mut unattached) = (Vec::new(), Vec::new(), Vec::new());
        for step in pass.steps() {
            match step {
                Step::Nudge(nudge) => api.nudge(&self.id, nudge),
                Step::RouteNudge(nudge @ RouteNudge { route, .. }) => {
                    api.nudge_route(route);
                    let is_done = api
                        .cluster()
                        .get(route.kind, &route.id)
                        .is_some_and(|it| nudge.is_done_in(it));
                    unattached.extend((!is_done).then(|| route.clone()));
                }
                Step::Edit(edit) => match api.edit(&edit) {
                    Ok(()) => made.push(edit),
                    Err(cause) => failed.push((edit, cause)),
                },
            }
        }
        let cluster = api.cluster();
        let stored = cluster.gateway(&self.id);
        let unmet = pass.plan.unmet(stored.as_ref(), &unattached).filter(|_| self.is_overdue);
        let report = pass.report(Outcome {
            stored: stored.as_ref(),
            failed: &failed,
            unattached: &unattached,
            not_converged: unmet.as_ref(),
        });
        self.grace = pass.grace().clone();
        self.verdicts.retain(|id, _| !pass.scope.contains(id.namespace()));
        let services = pass.routing.as_ref().map(|routing| routing.counts(&failed));
        self.counts[0].replace(&pass.scope, report.claims.clone());
        self.counts[1].replace(&pass.scope, services.unwrap_or_default());
        self.verdicts.extend(report.verdicts.clone());

        let address = |to: &Recipient| to.object(&self.id);
        let uid = |to: &Recipient| {
            let (kind, id) = address(to);
            Some(cluster.get(kind, &id)?["metadata"]["uid"].as_str()?.to_owned())
        };
        let mut events = record(self.claims.new_events(&report, uid), &mut self.claims, address);
        if let Some(routing) = &pass.routing {
            let new = routing.new_events(&made, &failed, &mut self.services);
            events.extend(record(new, &mut self.services, |id| (Kind::SERVICE, id.clone())));
        }
        if let Some(certificates) = &pass.certificates {
            let new = certificates.new_events(&failed, &mut self.requests);
            events.extend(record(new, &mut self.requests, ObjectRef::clone));
        }
        if let Some(dns) = &pass.dns {
            let new = dns.new_events(&failed, &mut self.records);
            events.extend(record(new, &mut self.records, ObjectRef::clone));
        }
        Done { was_at_rest: pass.steps().next().is_none(), report, events }
    }

    /// Makes passes until one has nothing to send, and gives that with the Events of them all.
    #[track_caller]
    pub fn settle(&mut self, api: &mut impl ApiServer) -> Done {
        let mut events = Vec::new();
        for _ in 0..24 {
            let mut done = self.pass(api);
            events.append(&mut done.events);
            if done.was_at_rest {
                return Done { events, ..done };
            }
        }
        panic!(
            "it never comes to rest: {:#?}",
            self.plan(api).unwrap().steps().collect::<Vec<_>>()
        );
    }
}

fn record<To: Addressee>(
    events: Vec<(Event<To>, String)>,
    history: &mut EventHistory<To>,
    address: impl Fn(&To) -> ObjectRef,
) -> Vec<(Event<ObjectRef>, String)> {
    let record = |(event, uid): (Event<To>, String)| {
        assert!(event.note.len() <= 1024 && !event.note.contains(char::is_control));
        history.record(event.clone(), uid.clone());
        let to = address(&event.to);
        (event.to(to), uid)
    };
    events.into_iter().map(record).collect()
}

/// A cluster in which the policy admits each write of a Gateway, and attaches each route that is nudged.
pub struct WithPolicy<'a> {
    pub cluster: &'a mut FakeCluster,
    /// That of the ClusterAdmissionPolicy.
    pub spec: &'a Value,
    /// Each write of this kind fails, or for a Gateway changes nothing.
    pub refuses: Option<Kind>,
    /// Called after each write, as other controllers and clients see each.
    pub after_write: &'a mut dyn FnMut(&mut FakeCluster),
}

impl WithPolicy<'_> {
    /// Stores the patched Gateway, unless the policy or the CRD rejects it.
    pub fn admit(&mut self, id: &ObjectName, patch: &Value, field_manager: &str) {
        let mut json = self.cluster.patched(Kind::GATEWAY, id, patch);
        let (written, old) = (Gateway::from_json(&json, "").unwrap(), self.cluster.gateway(id));
        let write = GatewayWrite {
            gateway: &written,
            old: old.as_ref(),
            release: &Release::from_field_manager(field_manager),
            settings: &Settings::from_json(&self.spec["settings"]).unwrap(),
        };
        let Ok(plan) = write.plan(self.cluster) else { return };
        if let Some(listeners) = plan.listeners {
            json["spec"]["listeners"] = json!(listeners);
        }
        assert!(listeners(&json).len() <= 64);
        if !listeners(&json).is_empty() {
            self.cluster.store(Kind::GATEWAY, id, json);
        }
    }

    /// Stores the patched route with the parents that the policy gives it, and makes no check.
    pub fn attach(&mut self, route: &RouteId, patch: &Value) {
        let written = self.cluster.patched(route.kind, &route.id, patch);
        let stored = attached(route, written, self.cluster, self.cluster, &self.spec["settings"]);
        self.cluster.store(route.kind, &route.id, stored);
    }
}

/// What a policy that has `seen` some cluster makes of a route that is `written` to the real `cluster`.
pub fn attached(
    RouteId { kind, id }: &RouteId,
    written: Value,
    cluster: &FakeCluster,
    seen: &FakeCluster,
    settings: &Value,
) -> Value {
    let settings =
        Settings::from_json(&patched(settings.clone(), &json!({ "only": "attach" }))).unwrap();
    let check = Check::of(kind.group, kind.name, "UPDATE").unwrap();
    let plan = check.run(&written, cluster.get(*kind, id), &settings, seen).unwrap();
    let mutated = plan.mutate(&written.to_string()).unwrap();
    mutated.map_or(written, |json| serde_json::from_str(json.get()).unwrap())
}

impl ApiServer for WithPolicy<'_> {
    fn cluster(&self) -> FakeCluster {
        self.cluster.clone()
    }

    fn policy(&self) -> Policy {
        Policy::from_json(&json!({ "spec": self.spec }))
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), String> {
        if self.refuses == Some(edit.kind) {
            return Err("exceeded quota".into());
        }
        assert!(self.cluster.edit(edit).is_some(), "{edit:?}");
        (self.after_write)(self.cluster);
        Ok(())
    }

    fn nudge(&mut self, gateway: &ObjectName, nudge: &Nudge) {
        if self.refuses != Some(Kind::GATEWAY) {
            self.admit(gateway, &json!({}), &nudge.field_manager);
            (self.after_write)(self.cluster);
        }
    }

    fn nudge_route(&mut self, route: &RouteId) {
        if self.refuses != Some(route.kind) {
            self.attach(route, &json!({}));
            (self.after_write)(self.cluster);
        }
    }
}
