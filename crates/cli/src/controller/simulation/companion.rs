//! The real cache and the real reconciler, which is stopped at each request until the seed lets it go on.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    time::{Duration, SystemTime},
};

use futures::{FutureExt, future::LocalBoxFuture};
use gateway_cert_planner::{
    Gateway, Kind, NAME, ObjectName, RouteId,
    reconcile::{Defaults, Edit},
};
use gateway_cert_support::FakeCluster;
use serde_json::{Value, json};
use tokio::{
    sync::{mpsc, oneshot},
    time::Instant,
};

use super::{
    Simulation, kinds, rules,
    server::{Server, Watch},
};
use crate::{
    api::Failure,
    controller::{
        api_server::ApiServer,
        cache::Cache,
        events::{self, Histories, Outbox, QueuedEvent},
        features::Features,
        metrics::Metrics,
        reconciler::{Handles, Next, Reconciler, Start},
        throttle::Throttle,
    },
};

pub struct Companion {
    cache: Rc<Cache>,
    watch: Watch,
    /// A watch whose connection has died, and that does not know it yet.
    silent: Option<Kind>,
    wakes: mpsc::UnboundedReceiver<ObjectName>,
    due: BTreeSet<ObjectName>,
    idle: BTreeMap<ObjectName, Reconciler>,
    passes: BTreeMap<ObjectName, Pass>,
    /// Requests of a former leader that are still on their way.
    strays: Vec<(ObjectName, Request)>,
    outbox: (Outbox, mpsc::Receiver<QueuedEvent>),
    /// What this leader has read back from `events`.
    recalled: BTreeMap<ObjectName, Histories>,
    pub events: Vec<QueuedEvent>,
    pub requests: u32,
}

/// One call of the reconciler.
struct Pass {
    running: LocalBoxFuture<'static, (Reconciler, Next)>,
    requests: mpsc::UnboundedReceiver<Request>,
    /// What the companion had seen when the pass began.
    seen: FakeCluster,
}

enum Request {
    Edit(Box<Edit>, oneshot::Sender<Result<(), Failure>>),
    Nudge(String, Recent, oneshot::Sender<Result<Gateway, String>>),
    RouteNudge(RouteId, oneshot::Sender<Result<Value, Failure>>),
}

/// Hands each request to the simulation, and waits for its answer.
struct Connection(mpsc::UnboundedSender<Request>, Recent);

/// The namespaces and hostnames that the companion has seen claimed within one grace period.
type Recent = Vec<(String, String)>;

impl ApiServer for Connection {
    async fn edit(&self, edit: &Edit) -> Result<(), Failure> {
        let (reply, answer) = oneshot::channel();
        self.0.send(Request::Edit(edit.clone().into(), reply)).ok();
        answer.await.unwrap_or(Err(Failure { code: None, cause: "lost".into() }))
    }

    async fn nudge(&self, _: &ObjectName, field_manager: &str) -> Result<Gateway, String> {
        let (reply, answer) = oneshot::channel();
        self.0.send(Request::Nudge(field_manager.into(), self.1.clone(), reply)).ok();
        answer.await.unwrap_or(Err("lost".into()))
    }

    async fn nudge_route(&self, route: &RouteId) -> Result<Value, Failure> {
        let (reply, answer) = oneshot::channel();
        self.0.send(Request::RouteNudge(route.clone(), reply)).ok();
        answer.await.unwrap_or(Err(Failure { code: None, cause: "lost".into() }))
    }
}

pub fn defaults() -> Defaults {
    Defaults { gateway: ObjectName::new("infra", "edge"), section: "https".into() }
}

impl Default for Companion {
    fn default() -> Self {
        let cache = Cache::new(
            crate::policy::PolicySource::in_kubewarden("policy"),
            &kinds().collect::<Vec<_>>(),
            Features { services: Some(defaults()), certificates: false, ..Features::default() },
        );
        let (watch, silent, due, idle, passes, strays, recalled, events, requests) =
            Default::default();
        let (wakes, cache, outbox) = (cache.subscribe(), cache.into(), events::outbox());
        Self {
            cache,
            watch,
            silent,
            wakes,
            due,
            idle,
            passes,
            strays,
            outbox,
            recalled,
            events,
            requests,
        }
    }
}

impl Companion {
    pub fn lags(&self, server: &Server) -> bool {
        self.watch.lags(server) || self.silent.is_some() || !self.cache.unsynced().is_empty()
    }

    fn has_work(&self) -> bool {
        !(self.wakes.is_empty()
            && self.due.is_empty()
            && self.passes.is_empty()
            && self.strays.is_empty())
    }

    /// When a worker's next grace period ends.
    pub fn next_end(&self) -> Option<SystemTime> {
        self.idle.values().filter_map(|it| it.grace.next_end()).min()
    }

    pub fn has_work_at(&self, now: SystemTime) -> bool {
        self.has_work() || self.next_end().is_some_and(|end| end <= now)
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

    /// Starts a pass for a Gateway that is due.
    fn begin(&mut self, id: &ObjectName, (now, start): (SystemTime, Start), recent: Recent) {
        let mut reconciler = self.idle.remove(id).unwrap_or_else(|| {
            // Its patience goes by the real clock, so no Gateway may ever be overdue.
            Reconciler::new(
                id.clone(),
                self.recalled.remove(id).unwrap_or_default(),
                Duration::from_hours(24),
            )
        });
        let (connection, requests) = mpsc::unbounded_channel();
        let (api, cache, outbox) =
            (Connection(connection, recent), self.cache.clone(), self.outbox.0.clone());
        let running = async move {
            let (metrics, throttle) = (&Metrics::new(), &Throttle::default());
            let handles = Handles {
                api: &api,
                cache: &cache,
                metrics,
                outbox: &outbox,
                throttle,
                now: &|| now,
            };
            let next = reconciler.reconcile(&handles, (Instant::now(), start)).await;
            (reconciler, next)
        };
        self.due.remove(id);
        self.resume(
            id,
            Pass { running: running.boxed_local(), requests, seen: self.watch.seen.clone() },
        );
    }

    /// Runs `pass` up to its next request, or to its end.
    fn resume(&mut self, id: &ObjectName, mut pass: Pass) {
        let Some((reconciler, next)) = pass.running.as_mut().now_or_never() else {
            self.passes.insert(id.clone(), pass);
            return;
        };
        self.events.extend(std::iter::from_fn(|| self.outbox.1.try_recv().ok()));
        match next {
            Next::Stop => return,
            Next::Retry | Next::Debounce => drop(self.due.insert(id.clone())),
            Next::AwaitChange => {}
        }
        self.idle.insert(id.clone(), reconciler);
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
        let Companion { passes, mut strays, events, requests, .. } =
            std::mem::take(&mut self.companion);
        strays.extend(passes.into_iter().map(|(id, mut it)| (id, it.requests.try_recv().unwrap())));
        let recalled = events::histories(events.clone());
        self.companion = Companion { strays, recalled, events, requests, ..Companion::default() };
        kinds().for_each(|kind| self.companion.relist(kind, &self.server));
    }

    /// Has one worker go one step further.
    pub(super) fn work(&mut self) {
        let companion = &mut self.companion;
        companion.due.extend(std::iter::from_fn(|| companion.wakes.try_recv().ok()));
        let now = self.server.objects.now();
        let has_ended = |it: &&Reconciler| it.grace.next_end().is_some_and(|end| end <= now);
        companion.due.extend(companion.idle.values().filter(has_ended).map(|it| it.id.clone()));
        if self.rng.u8(..8) == 0
            && let Some((id, request)) = companion.strays.pop()
        {
            self.meet("a request of a former leader");
            return self.answer(&id, request);
        }
        let ids: BTreeSet<_> = companion.due.iter().chain(companion.passes.keys()).collect();
        let Some(id) = self.rng.choice(ids).cloned() else { return };
        let Some(mut pass) = companion.passes.remove(&id) else {
            self.trace.push(format!("The companion plans for {}", id.as_str()));
            if companion.cache.unsynced().is_empty() {
                self.sightings.note(&id, &companion.watch.seen, now);
                let start = if self.rng.u8(..4) == 0 { Start::AtOnce } else { Start::Debounced };
                companion.begin(&id, (now, start), self.sightings.recent(&id, now));
            }
            return;
        };
        let request = pass.requests.try_recv().unwrap();
        if let Request::Edit(edit, _) = &request {
            rules::only_with_consent(&id, edit, &pass.seen);
        }
        self.answer(&id, request);
        self.companion.resume(&id, pass);
    }

    /// A request may be lost, and so may its answer.
    fn answer(&mut self, gateway: &ObjectName, request: Request) {
        self.companion.requests += 1;
        if self.goes_wrong(12) {
            return self.trace.push(format!("A request for {} is lost", gateway.as_str()));
        }
        let is_answered = !self.goes_wrong(12);
        match request {
            Request::Edit(edit, reply) => {
                let result = self.edit(&edit);
                is_answered.then(|| reply.send(result).ok());
            }
            Request::RouteNudge(route, reply) => {
                self.trace.push(format!("The companion nudges {}", route.id.as_str()));
                let exists = self.server.objects.get(route.kind, &route.id).is_some();
                let stored = exists.then(|| self.write_route(&route, &json!({})));
                let result = stored.ok_or(Failure { code: Some(404), cause: "not found".into() });
                is_answered.then(|| reply.send(result).ok());
            }
            Request::Nudge(field_manager, recent, reply) => {
                let result = self.nudge(gateway, &field_manager, &recent);
                is_answered.then(|| reply.send(result).ok());
            }
        }
    }

    fn nudge(
        &mut self,
        gateway: &ObjectName,
        field_manager: &str,
        recent: &Recent,
    ) -> Result<Gateway, String> {
        let unreleased = (field_manager != NAME).then_some(&recent[..]);
        self.trace.push(format!("The companion nudges {} as {field_manager}", gateway.as_str()));
        self.server.objects.get(Kind::GATEWAY, gateway).ok_or("not found")?;
        if self.goes_wrong(8) {
            self.meet("a nudge that the webhook skips");
        } else if !self.write_gateway(gateway, &json!({}), (field_manager, unreleased)) {
            return Err("rejected".into());
        }
        Ok(Gateway::from_json(self.server.objects.get(Kind::GATEWAY, gateway).unwrap(), "")
            .unwrap())
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), Failure> {
        let Edit { kind, id, json, .. } = edit;
        self.trace.push(format!(
            "The companion edits {} {}: {}",
            kind.name,
            id.as_str(),
            json["spec"]
        ));
        let stored = self.server.objects.get(*kind, id).cloned();
        if *kind == Kind::GRANT && stored.is_none() && self.out_of_quota == Some(id.namespace()) {
            self.meet("a grant that a quota refuses");
            return Err(Failure { code: Some(403), cause: "exceeded quota".into() });
        }
        if self.server.edit(edit).is_none() {
            self.meet("an edit from a stale cache");
            return Err(Failure { code: Some(409), cause: "conflict".into() });
        }
        rules::only_ours(*kind, stored.as_ref());
        Ok(())
    }
}
