//! The companion's worker for one Gateway, with no API server and no clock. It sends the planner's
//! steps as the real one does.

use std::time::SystemTime;

use gateway_cert_planner::{
    Cluster, Gateway, GatewayWrite, Kind, LookupError, ObjectName, Release, Settings,
    reconcile::{
        Edit, Event, EventHistory, Features, GracePeriods, Nudge, ObjectRef, Outcome, Pass,
        PassInput, Policy, Recipient, Report, Settled, Step, Verdicts,
    },
};
use serde_json::{Value, json};

use crate::{FakeCluster, objects::listeners};

/// Where a worker reads and writes.
pub trait ApiServer {
    fn cluster(&self) -> FakeCluster;
    fn policy(&self) -> Policy;
    /// The error is the message of a refusal.
    fn edit(&mut self, edit: &Edit) -> Result<(), String>;
    fn nudge(&mut self, gateway: &ObjectName, nudge: &Nudge);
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
    claims: EventHistory,
    services: EventHistory<ObjectName>,
    requests: EventHistory<ObjectRef>,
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
        let (is_overdue, grace, verdicts, claims, services, requests) = Default::default();
        Self { id, features, is_overdue, grace, verdicts, claims, services, requests }
    }

    /// The next pass, which is not carried out.
    pub fn plan(&self, api: &impl ApiServer) -> Result<Pass, LookupError> {
        let cluster = api.cluster();
        self.plan_from(
            &cluster,
            cluster.gateway(&self.id).as_ref(),
            &api.policy(),
            Settled::default(),
            cluster.now(),
        )
    }

    /// The same from a `view` that lacks what is `left_out`.
    pub fn plan_from(
        &self,
        view: &impl Cluster,
        stored: Option<&Gateway>,
        policy: &Policy,
        left_out: Settled,
        now: SystemTime,
    ) -> Result<Pass, LookupError> {
        let Self { id, features, grace, .. } = self;
        PassInput { id, stored, policy, features, grace: grace.continued_at(now), left_out }
            .plan(view)
    }

    pub fn pass(&mut self, api: &mut impl ApiServer) -> Done {
        self.carry_out(&self.plan(api).unwrap(), api)
    }

    pub fn carry_out(&mut self, pass: &Pass, api: &mut impl ApiServer) -> Done {
        let (mut made, mut failed) = (Vec::new(), Vec::new());
        for step in pass.steps() {
            match step {
                Step::Nudge(nudge) => api.nudge(&self.id, nudge),
                Step::Edit(edit) => match api.edit(&edit) {
                    Ok(()) => made.push(edit),
                    Err(cause) => failed.push((edit, cause)),
                },
            }
        }
        let cluster = api.cluster();
        let stored = cluster.gateway(&self.id);
        let unmet = pass.plan.unmet(stored.as_ref()).filter(|_| self.is_overdue);
        let report = pass.report(Outcome {
            stored: stored.as_ref(),
            failed: &failed,
            not_converged: unmet.as_ref(),
        });
        self.grace = pass.grace().clone();
        self.verdicts.retain(|id, _| pass.plan.left_out().contains(id.namespace()));
        self.verdicts.extend(report.verdicts.clone());

        let address = |to: &Recipient| match to {
            Recipient::Gateway => (Kind::GATEWAY, self.id.clone()),
            Recipient::Certificate(id) => (Kind::CERTIFICATE, id.clone()),
        };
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

fn record<To: Clone + Ord>(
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

/// A cluster in which the policy admits each write of a Gateway.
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
}
