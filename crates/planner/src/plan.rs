//! Runs the steps in order.

use crate::{
    accepted::Accepted,
    certificate::Certificate,
    check,
    cluster::Cluster,
    finding::{self, Finding},
    gateway::Gateway,
    hazard,
    hearing::Hearing,
    history::History,
    listener::{Listener, MAX_LISTENERS},
    listener_set::ListenerSet,
    managed::{Managed, last_to_go},
    options::{Layers, Settings},
};

/// What an accepted write stores, and what its writer is told.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The whole of `spec.listeners`, or `None` if it is right as written.
    pub listeners: Option<Vec<Listener>>,
    /// The most urgent first.
    pub findings: Vec<Finding>,
    pub(crate) accepted: Vec<Accepted>,
    /// For the companion to write.
    pub(crate) sets: Vec<ListenerSet>,
    /// The other attached ListenerSets, in the order of their precedence.
    pub(crate) by_hand: Vec<ListenerSet>,
}

impl Plan {
    /// The findings as admission warnings, within what the API server carries.
    pub fn warnings(&self) -> Vec<String> {
        finding::warnings(&self.findings)
    }
}

/// Plans the write of `gateway` over `old`, which is `None` for a new Gateway.
///
/// # Errors
/// The finding that rejects the write: an option annotation has a bad value, the manual listeners
/// leave no room for hostnames that are being served, or a check fails under `checks: deny`.
pub fn plan(
    gateway: &Gateway,
    old: Option<&Gateway>,
    settings: &Settings,
    cluster: &impl Cluster,
) -> Result<Plan, Finding> {
    let before = old.unwrap_or(gateway);
    // Removing a finalizer is a write, and must always go through.
    if gateway.terminating || before.terminating {
        return Ok(Plan::default());
    }

    let mut findings = Vec::new();
    let layers = Layers::read(settings, gateway, &mut findings)?;
    let selector = settings.certificate_selector.as_ref();
    let hearing = Certificate::list(cluster, &gateway.id, selector)
        .map_err(Finding::CertificatesUnlisted)
        .and_then(|named| Hearing::new((gateway, before), &layers, named, cluster, &mut findings));
    let stated = layers.stated();
    let options = hearing.as_ref().map_or(&stated, |hearing| &hearing.options);
    let hear = |history: &History| match &hearing {
        Ok(hearing) => {
            let mut heard = Vec::new();
            let managed = hearing.run(history, &mut heard);
            heard.extend(hazard::find(gateway, &managed.accepted, cluster));
            (managed, heard)
        }
        Err(unlisted) => {
            (Managed::kept(gateway, history, options.withdraws(before)), vec![unlisted.clone()])
        }
    };
    let history = History::of(before.managed(), gateway.namespace(), options.port);
    let (mut managed, mut heard) = hear(&history);

    let manual = gateway.manual().count();
    if manual + managed.held() > MAX_LISTENERS {
        return Err(Finding::NoRoom { manual, held: managed.held() });
    }
    if manual == 0
        && managed.is_empty()
        && let Some(last) = last_to_go(gateway, &history)
    {
        // Once stored it is held, and a claim that had to wait may change it. That happens now, so
        // that the next write finds nothing to do.
        let (next, heard_next) = hear(&History::of([last], gateway.namespace(), options.port));
        if next.changes(last) {
            (managed, heard) = (next, heard_next);
        } else {
            findings.push(managed.keep_last(last));
        }
    }
    findings.extend(heard);
    findings.extend(managed.removals(gateway, &history));
    findings.extend(check::gateway(gateway, old, options, settings.checks, cluster)?);

    let is_stranger = |namespace: &str| options.is_stranger(gateway, namespace);
    findings.sort_by_cached_key(|finding| finding.urgency(is_stranger));

    let listeners: Vec<_> = gateway.manual().chain(managed.sorted()).cloned().collect();
    let listeners = (listeners != gateway.listeners).then_some(listeners);
    let by_hand = hearing.iter().flat_map(|hearing| hearing.sets.by_hand()).cloned().collect();
    Ok(Plan { listeners, findings, accepted: managed.accepted, sets: managed.sets, by_hand })
}
