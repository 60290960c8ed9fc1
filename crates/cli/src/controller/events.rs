//! Writes Events, and reads back those of earlier leaders so as not to repeat them.
//!
//! kube-rs's `Recorder` would not do: it folds Events of one reason into the first one's note.

use std::{collections::BTreeMap, convert::Infallible, future, pin::pin};

use backon::Retryable;
use futures::TryStreamExt;
use gateway_cert_planner::{
    GATEWAY_ANNOTATION, Kind, NAME, ObjectName, RouteId,
    reconcile::{
        self, Addressee, CertificatePlan, DnsPlan, EventHistory, ObjectRef, Recipient, Report,
        Routing,
    },
};
use k8s_openapi::{
    api::{core::v1::ObjectReference, events::v1::Event},
    apimachinery::pkg::apis::meta::v1::{MicroTime, ObjectMeta},
    jiff::Timestamp,
};
use kube::{
    Api, ResourceExt,
    runtime::watcher::{self, watcher},
};
use tokio::sync::mpsc;
use tracing::{info, warn};

use super::{
    Context,
    api::{self, Failure},
    cache::Cache,
    edits::EditResults,
    metrics::Operation,
};

const TOPIC_ANNOTATION: &str = "gateway-cert-operator.io/topic";
const WARNING: &str = "Warning";
/// How many Events may wait. Past that, a worker offers its Events again later.
const BACKLOG: usize = 4096;

/// Takes Events from the workers, so that no nudge waits for one.
#[derive(Clone)]
pub struct Outbox(mpsc::Sender<QueuedEvent>);

/// An Event with its address.
#[derive(Clone, Debug)]
pub struct QueuedEvent {
    gateway: ObjectName,
    content: reconcile::Event<ObjectRef>,
    uid: String,
}

/// What one Gateway, its Certificates, its Services and its routes have been sent.
#[derive(Default)]
pub struct Histories {
    pub claims: EventHistory,
    pub services: EventHistory<ObjectName>,
    /// About the Certificates that routes and Services ask for.
    pub requests: EventHistory<ObjectRef>,
    /// About their DNS records.
    pub records: EventHistory<ObjectRef>,
}

pub fn outbox() -> (Outbox, mpsc::Receiver<QueuedEvent>) {
    let (sender, queue) = mpsc::channel(BACKLOG);
    (Outbox(sender), queue)
}

impl Outbox {
    /// Queues what `report` adds to `history`, and tells whether there was room for it all.
    pub fn report_claims(
        &self,
        cache: &Cache,
        gateway: &ObjectName,
        history: &mut EventHistory,
        report: &Report,
    ) -> bool {
        let address = |to: &Recipient| to.object(gateway);
        let uid = |to: &Recipient| {
            let (kind, id) = address(to);
            cache.uid(kind, &id)
        };
        let events = history.new_events(report, uid);
        self.queue(gateway, history, events, address)
    }

    /// The same, for what came of `routing`.
    pub fn report_services(
        &self,
        gateway: &ObjectName,
        history: &mut EventHistory<ObjectName>,
        routing: &Routing,
        done: &EditResults,
    ) -> bool {
        let events = routing.new_events(&done.deleted, &done.failed, history);
        self.queue(gateway, history, events, |service| (Kind::SERVICE, service.clone()))
    }

    /// The same, for what came of `certificates`.
    pub fn report_requests(
        &self,
        gateway: &ObjectName,
        history: &mut EventHistory<ObjectRef>,
        certificates: &CertificatePlan,
        done: &EditResults,
    ) -> bool {
        let events = certificates.new_events(&done.failed, history);
        self.queue(gateway, history, events, ObjectRef::clone)
    }

    /// The same, for what came of `dns`.
    pub fn report_records(
        &self,
        gateway: &ObjectName,
        history: &mut EventHistory<ObjectRef>,
        dns: &DnsPlan,
        done: &EditResults,
    ) -> bool {
        let events = dns.new_events(&done.failed, history);
        self.queue(gateway, history, events, ObjectRef::clone)
    }

    fn queue<To: Addressee>(
        &self,
        gateway: &ObjectName,
        history: &mut EventHistory<To>,
        events: Vec<(reconcile::Event<To>, String)>,
        address: impl Fn(&To) -> ObjectRef,
    ) -> bool {
        for (content, uid) in events {
            let Ok(room) = self.0.try_reserve() else { return false };
            info!(reason = content.reason, note = content.note);
            history.record(content.clone(), uid.clone());
            let to = address(&content.to);
            room.send(QueuedEvent { gateway: gateway.clone(), content: content.to(to), uid });
        }
        true
    }
}

/// Sends one at a time, which keeps them in order and spares the API server. One that it refuses,
/// as in a namespace that is being deleted, is dropped, or it would hold up all the others.
pub async fn deliver(context: &Context, mut queue: mpsc::Receiver<QueuedEvent>) -> Infallible {
    let count = |Failure { cause, .. }: &Failure| {
        warn!(cause, "cannot write an Event");
        context.metrics.error(Operation::Event);
    };
    while let Some(queued) = queue.recv().await {
        let event = queued.into_event(&context.identity, Timestamp::now());
        let events =
            Api::namespaced(context.client.clone(), &event.namespace().unwrap_or_default());
        let create = || async { api::send(events.create(&api::post(), &event)).await };
        let attempts = create.retry(api::backoff()).when(Failure::is_passing);
        match attempts.notify(|failure, _| count(failure)).await {
            Err(failure) if !failure.is_race() => count(&failure),
            _ => {}
        }
    }
    future::pending().await
}

/// What the Events that the cluster still has say, for each Gateway.
pub async fn recall(context: &Context) -> BTreeMap<ObjectName, Histories> {
    let mut queue = list(context).await.unwrap_or_else(|error| {
        warn!(cause = error.to_string(), "cannot list earlier Events, so some will be repeated");
        context.metrics.error(Operation::Event);
        Vec::new()
    });
    queue.sort_by_key(|(time, _)| *time);
    histories(queue.into_iter().map(|(_, sent)| sent))
}

/// What each Gateway's objects know from the Events that were `sent`, the oldest first.
pub fn histories(sent: impl IntoIterator<Item = QueuedEvent>) -> BTreeMap<ObjectName, Histories> {
    let mut histories = BTreeMap::<_, Histories>::new();
    for QueuedEvent { gateway, content, uid } in sent {
        let Histories { claims, services, requests, records } =
            histories.entry(gateway.clone()).or_default();
        match content.to.clone() {
            _ if DnsPlan::has_reason(&content.reason) => records.record(content, uid),
            // Each history forgets the topics that are the other's.
            (Kind::SERVICE, id) => {
                requests.record(content.clone(), uid.clone());
                services.record(content.to(id), uid);
            }
            (kind @ (Kind::HTTP_ROUTE | Kind::GRPC_ROUTE), id) => {
                requests.record(content.clone(), uid.clone());
                claims.record(content.to(Recipient::of_route(&RouteId { kind, id })), uid);
            }
            (Kind::CERTIFICATE, id) => claims.record(content.to(Recipient::Certificate(id)), uid),
            (_, id) if id == gateway => claims.record(content.to(Recipient::Gateway), uid),
            _ => {}
        }
    }
    histories
}

/// A watcher lists page by page, and is dropped before it watches.
async fn list(context: &Context) -> watcher::Result<Vec<(Timestamp, QueuedEvent)>> {
    let ours = watcher::Config::default().labels(&api::ours());
    let mut listed = pin!(watcher(Api::<Event>::all(context.client.clone()), ours));
    let mut queue = Vec::new();
    loop {
        match listed.try_next().await? {
            Some(watcher::Event::Init) => {}
            Some(watcher::Event::InitApply(event)) => queue.extend(QueuedEvent::from_event(event)),
            _ => return Ok(queue),
        }
    }
}

impl QueuedEvent {
    fn into_event(self, identity: &str, now: Timestamp) -> Event {
        let reconcile::Event { to: (kind, id), topic, reason, note, is_warning } = self.content;
        let annotations = [(GATEWAY_ANNOTATION, self.gateway.as_str()), (TOPIC_ANNOTATION, &topic)];
        Event {
            metadata: ObjectMeta {
                namespace: Some(id.namespace().into()),
                annotations: Some(
                    annotations.map(|(key, value)| (key.into(), value.into())).into(),
                ),
                // Not a generated name, so that a retry of an attempt that did arrive adds nothing.
                ..api::metadata(format!("{NAME}.{:x}", now.as_nanosecond()))
            },
            regarding: Some(ObjectReference {
                api_version: Some(kind.api_version()),
                kind: Some(kind.name.into()),
                namespace: Some(id.namespace().into()),
                name: Some(id.name().into()),
                uid: Some(self.uid),
                ..ObjectReference::default()
            }),
            type_: Some(if is_warning { WARNING } else { "Normal" }.into()),
            reason: Some(reason),
            note: Some(note),
            action: Some("Reconcile".into()),
            event_time: Some(MicroTime(now)),
            reporting_controller: Some(NAME.into()),
            reporting_instance: Some(identity.into()),
            ..Event::default()
        }
    }

    /// Anyone may write an Event in their own namespace, so one speaks for that namespace alone.
    fn from_event(event: Event) -> Option<(Timestamp, Self)> {
        let (namespace, mut annotations) = (event.metadata.namespace?, event.metadata.annotations?);
        let gateway = ObjectName::parse(annotations.get(GATEWAY_ANNOTATION)?)?;
        let regarding = event.regarding?;
        let id = ObjectName::new(&namespace, &regarding.name?);
        let mut kinds =
            [Kind::GATEWAY, Kind::CERTIFICATE, Kind::SERVICE, Kind::HTTP_ROUTE, Kind::GRPC_ROUTE]
                .into_iter();
        let kind = kinds.find(|kind| regarding.kind.as_deref() == Some(kind.name))?;
        let content = reconcile::Event {
            to: (kind, id),
            topic: annotations.remove(TOPIC_ANNOTATION)?,
            reason: event.reason?,
            note: event.note?,
            is_warning: event.type_? == WARNING,
        };
        Some((event.event_time?.0, Self { gateway, content, uid: regarding.uid? }))
    }
}
