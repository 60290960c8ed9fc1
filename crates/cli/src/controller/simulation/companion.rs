//! The real cache, and workers that can be stopped between any two requests.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use futures::FutureExt;
use gateway_cert_planner::{
    Gateway, Kind, ObjectName,
    companion::{Defaults, Duties, Edit, Journal, Outcome, Recipient, Report, Routing},
};
use serde_json::json;
use tokio::sync::mpsc;

use super::{
    Simulation, kinds, rules,
    server::{Server, Watch},
};
use crate::controller::cache::Cache;

pub struct Companion {
    cache: Cache,
    watch: Watch,
    /// A watch whose connection has died, and that does not know it yet.
    silent: Option<Kind>,
    wakes: mpsc::UnboundedReceiver<ObjectName>,
    due: BTreeSet<ObjectName>,
    passes: Vec<Pass>,
    /// Requests of a former leader that are still on their way.
    strays: Vec<(ObjectName, Request)>,
    /// These outlast a restart, as the Events do from which they are recalled.
    journals: BTreeMap<ObjectName, Journal>,
    pub requests: u32,
    pub events: u32,
}

/// One worker's pass over one Gateway.
struct Pass {
    id: ObjectName,
    duties: Duties,
    requests: VecDeque<Request>,
    /// The Gateway as it was cached, or as the nudge returned it.
    stored: Option<Gateway>,
    has_failed: bool,
}

enum Request {
    Edit(Box<Edit>),
    Nudge,
}

pub fn defaults() -> Defaults {
    Defaults { gateway: ObjectName::new("infra", "edge"), section: "https".into() }
}

impl Default for Companion {
    fn default() -> Self {
        let cache = Cache::new("policy", &kinds().collect::<Vec<_>>(), Some(defaults()));
        let (watch, silent, due, passes, strays, journals) = Default::default();
        let wakes = cache.subscribe();
        Self { cache, watch, silent, wakes, due, passes, strays, journals, requests: 0, events: 0 }
    }
}

impl Companion {
    pub fn lags(&self, server: &Server) -> bool {
        self.watch.lags(server) || self.silent.is_some() || !self.cache.unsynced().is_empty()
    }

    pub fn has_work(&self) -> bool {
        !(self.wakes.is_empty()
            && self.due.is_empty()
            && self.passes.is_empty()
            && self.strays.is_empty())
    }

    fn take_in(&self, kind: Kind, id: &ObjectName) {
        let object = self.watch.seen.get(kind, id).cloned();
        self.cache.put(kind, id, object.map(|it| serde_json::from_value(it).unwrap()));
    }

    fn relist(&mut self, kind: Kind, server: &Server) {
        self.watch.relist(kind, server);
        let listed: BTreeSet<_> = self.watch.seen.all(kind).map(|(id, _)| id.clone()).collect();
        for id in &listed {
            self.take_in(kind, id);
        }
        self.cache.retain(kind, &listed);
        self.cache.set_synced(kind, true);
    }

    /// Plans for a Gateway that is due, unless a watch is down.
    fn begin(&mut self, id: &ObjectName) {
        let Some(snapshot) = self.cache.snapshot(id).now_or_never() else { return };
        let (stored, policy) = (snapshot.gateway().unwrap(), &snapshot.policy);
        let duties = Duties::of(id, stored.as_ref(), policy, &snapshot).unwrap();
        let routing =
            Routing::of(&duties, stored.as_ref(), policy, &defaults(), &snapshot).unwrap();
        rules::only_with_consent(id, &duties.write, &self.watch.seen);

        let edit = |edit: &Edit| Request::Edit(edit.clone().into());
        let before = duties.write.iter().chain(&routing.edits).map(edit);
        let after = duties.delete.iter().map(edit);
        let requests =
            before.chain(duties.nudge.as_ref().map(|_| Request::Nudge)).chain(after).collect();
        self.due.remove(id);
        self.passes.push(Pass { id: id.clone(), duties, requests, stored, has_failed: false });
    }

    fn end(&mut self, Pass { id, duties, stored, has_failed, .. }: Pass) {
        let report =
            Report::of(&duties, Outcome { stored: stored.as_ref(), failed: &[], stall: None });
        let journal = self.journals.entry(id.clone()).or_default();
        let uid = |to: &Recipient| match to {
            Recipient::Gateway => self.cache.uid(Kind::GATEWAY, &id),
            Recipient::Certificate(id) => self.cache.uid(Kind::CERTIFICATE, id),
        };
        for (notice, uid) in journal.news(&report, uid) {
            journal.record(notice, uid);
            self.events += 1;
        }
        if has_failed || duties.unmet(stored.as_ref()).is_some() {
            self.due.insert(id);
        }
    }
}

impl Simulation {
    pub(super) fn feed_companion(&mut self) {
        let companion = &mut self.companion;
        if let Some(kind) = self.rng.choice(companion.cache.unsynced()) {
            self.trace.push(format!("The companion lists {}", kind.plural));
            return companion.relist(kind, &self.server);
        }
        let behind = companion.watch.behind(&self.server);
        let behind: Vec<_> = behind.filter(|&kind| Some(kind) != companion.silent).collect();
        let Some(kind) = self.rng.choice(behind) else {
            if !self.is_stormy {
                self.break_watch();
            }
            return;
        };
        for _ in 0..self.rng.u8(1..4) {
            let Some(id) = companion.watch.next(kind, &self.server) else { break };
            self.trace.push(format!("The companion sees {} {}", kind.name, id.as_str()));
            companion.take_in(kind, &id);
        }
    }

    /// The silent watch fails at last, and in a storm another falls silent.
    pub(super) fn break_watch(&mut self) {
        // Above all one that would have shown the companion its own writes.
        let own = [Kind::GATEWAY, Kind::GRANT, Kind::LISTENER_SET, Kind::HTTP_ROUTE].repeat(3);
        let next = self.is_stormy.then(|| self.pick(&kinds().chain(own).collect::<Vec<_>>()));
        if let Some(kind) = std::mem::replace(&mut self.companion.silent, next) {
            self.trace.push(format!("The companion's watch of {} fails", kind.plural));
            self.companion.cache.set_synced(kind, false);
        }
    }

    pub(super) fn restart_companion(&mut self) {
        self.trace.push("The companion restarts".into());
        let Companion { passes, mut strays, journals, requests, events, .. } =
            std::mem::take(&mut self.companion);
        strays.extend(
            passes.into_iter().filter_map(|mut it| Some((it.id, it.requests.pop_front()?))),
        );
        self.companion = Companion { strays, journals, requests, events, ..Companion::default() };
        kinds().for_each(|kind| self.companion.relist(kind, &self.server));
    }

    /// Has one worker go one step further.
    pub(super) fn work(&mut self) {
        let companion = &mut self.companion;
        companion.due.extend(std::iter::from_fn(|| companion.wakes.try_recv().ok()));
        if self.rng.u8(..8) == 0
            && let Some((id, request)) = companion.strays.pop()
        {
            self.meet("a request of a former leader");
            self.send(&id, &request);
            return;
        }
        let busy = companion.passes.iter().map(|pass| &pass.id);
        let ids: BTreeSet<_> = companion.due.iter().chain(busy).collect();
        let Some(id) = self.rng.choice(ids).cloned() else { return };
        let Some(at) = companion.passes.iter().position(|pass| pass.id == id) else {
            self.trace.push(format!("The companion plans for {}", id.as_str()));
            return companion.begin(&id);
        };
        let mut pass = companion.passes.swap_remove(at);
        let Some(request) = pass.requests.pop_front() else { return companion.end(pass) };

        // A request may be lost, and so may its answer.
        if self.goes_wrong(12) || !self.send(&id, &request) || self.goes_wrong(12) {
            self.trace.push(format!("  a request for {} has failed", id.as_str()));
            pass.has_failed = true;
        } else if matches!(request, Request::Nudge) {
            let stored = self.server.objects.get(Kind::GATEWAY, &id);
            pass.stored = stored.map(|json| Gateway::from_json(json, "").unwrap());
        }
        self.companion.passes.push(pass);
    }

    /// Tells whether the API server took it.
    fn send(&mut self, gateway: &ObjectName, request: &Request) -> bool {
        self.companion.requests += 1;
        let Request::Edit(edit) = request else {
            self.trace.push(format!("The companion nudges {}", gateway.as_str()));
            if self.goes_wrong(8) {
                self.meet("a nudge that the webhook skips");
                return self.server.objects.get(Kind::GATEWAY, gateway).is_some();
            }
            return self.server.objects.get(Kind::GATEWAY, gateway).is_some()
                && self.write_gateway(gateway, &json!({}));
        };
        let Edit { kind, id, version, json, .. } = &**edit;
        self.trace.push(format!(
            "The companion edits {} {}: {}",
            kind.name,
            id.as_str(),
            json["spec"]
        ));
        let stored = self.server.objects.get(*kind, id);
        if stored.and_then(|it| it["metadata"]["resourceVersion"].as_str()) != version.as_deref() {
            self.meet("an edit from a stale cache");
            return false;
        }
        rules::only_ours(*kind, stored);
        if json.is_null() {
            self.server.delete(*kind, id);
        } else {
            self.server.patch(*kind, id, json);
        }
        true
    }
}
