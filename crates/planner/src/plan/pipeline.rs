//! Runs the steps in order.

use super::{
    inputs::PlanInputs,
    managed::{Managed, last_to_go},
    outcome::Plan,
    ownership::History,
    warnings,
};
use crate::{
    config::{Layers, Options, Settings},
    diagnostic::Finding,
    k8s::{Certificate, Cluster, Gateway, MAX_LISTENERS},
};

/// Plans the write of `gateway` over `before`, and gives the options that it went by.
///
/// # Errors
/// The finding that rejects the write.
pub(crate) fn plan_listeners(
    gateway: &Gateway,
    before: &Gateway,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Result<(Plan, Options), Finding> {
    let layers = Layers::read(settings, gateway)?;
    let unknown = layers.unknown_annotations.iter().cloned();
    let mut findings: Vec<_> =
        unknown.map(|annotation| Finding::UnknownAnnotation { annotation }).collect();
    let selector = settings.certificate_selector.as_ref();
    let hearing = Certificate::list(cluster, &gateway.id, selector)
        .map_err(Finding::CertificatesUnlisted)
        .and_then(|named| {
            PlanInputs::new((gateway, before), &layers, named, cluster, &mut findings)
        });
    let stated = layers.stated();
    let options = hearing.as_ref().map_or(&stated, |hearing| &hearing.options);
    let hear = |history: &History| match &hearing {
        Ok(hearing) => {
            let mut heard = Vec::new();
            let managed = hearing.run(history, &mut heard);
            heard.extend(warnings::find(gateway, &managed.accepted, cluster));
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
    let listeners: Vec<_> = gateway.manual().chain(managed.sorted()).cloned().collect();
    let listeners = (listeners != gateway.listeners).then_some(listeners);
    let by_hand = hearing.iter().flat_map(|hearing| hearing.sets.by_hand()).cloned().collect();
    let plan =
        Plan { listeners, findings, accepted: managed.accepted, sets: managed.sets, by_hand };
    Ok((plan, hearing.map_or(stated, |inputs| inputs.options)))
}
