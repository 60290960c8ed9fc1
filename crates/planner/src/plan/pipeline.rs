//! Runs the steps in order.

use super::{
    claimant::Claimant,
    claims,
    grace::{Grace, Release},
    inputs::{PlanInputs, PlanRequest},
    managed::{Managed, last_to_go},
    outcome::Plan,
    render::render,
    resolve::{ListenerBuilder, resolve},
    secret_checks,
    stored::StoredState,
    warnings,
};
use crate::{
    config::{Layers, Layout, Options, Settings},
    diagnostic::Finding,
    k8s::{Cluster, Gateway, Listener, MAX_LISTENERS},
};

/// Plans the write of `gateway` over `before`, and gives the options that it went by.
///
/// # Errors
/// The finding that rejects the write.
pub(crate) fn plan_listeners(
    gateway: &Gateway,
    before: &Gateway,
    release: &Release,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Result<(Plan, Options), Finding> {
    let layers = Layers::read(settings, gateway)?;
    let unknown = layers.unknown_annotations.iter().cloned();
    let mut findings: Vec<_> =
        unknown.map(|annotation| Finding::UnknownAnnotation { annotation }).collect();
    let grace = Grace { period: settings.grace_period, release };
    let inputs =
        PlanRequest { gateway, before, grace, cluster }.load_stored(&layers, settings, &[]);
    let stated = layers.stated();
    let (port, sets) =
        inputs.as_ref().map_or((stated.port, &[][..]), |it| (it.options.port, &it.sets.attached));
    let stored = StoredState::new(&gateway.id, port, before.managed(), sets);
    let last = last_to_go(gateway, &stored).filter(|_| gateway.manual().next().is_none());
    let last = last.map(|last| (last, StoredState::new(&gateway.id, port, [last], sets)));

    let plan_from = |stored: &StoredState| match &inputs {
        Ok(inputs) => {
            let (managed, mut found) = evaluate(inputs, stored);
            // Nobody reads a nudge's warnings, and the grants can be as many as the Certificates.
            if !release.is_nudge {
                found.extend(warnings::find(inputs, &managed.accepted));
            }
            (managed, found)
        }
        Err(unlisted) => {
            (Managed::unchanged(gateway, stored, stated.withdraws(before)), vec![unlisted.clone()])
        }
    };
    let (mut managed, mut found) = plan_from(&stored);

    let manual = gateway.manual().count();
    if manual + managed.carried() > MAX_LISTENERS {
        return Err(Finding::NoRoom { manual, held: managed.carried() });
    }
    if let Some((last, only_last)) = last.filter(|_| managed.is_empty()) {
        // Once it is stored, a claim that had to wait may change it. That happens now, so that the
        // next write finds nothing to do.
        let (next, found_next) = plan_from(&only_last);
        if next.changes(last) {
            (managed, found) = (next, found_next);
        } else {
            findings.push(managed.keep_last(last));
        }
    }
    let mut listeners = managed.listeners(gateway, before);
    let checked = inputs
        .as_ref()
        .map(|it| secret_checks::add(&mut listeners, it, &managed.accepted, &found))
        .unwrap_or_default();
    findings.extend(inputs.iter().flat_map(|it| it.lookups.take()).chain(found));
    findings.extend(managed.removals(gateway, &stored));
    findings.extend(managed.retentions(gateway, grace));
    findings.extend(managed.undone_edits(gateway, before));
    let has_shared = listeners.iter().any(Listener::is_shared);
    let listeners = (listeners != gateway.listeners).then_some(listeners);
    let by_hand = inputs.iter().flat_map(|inputs| inputs.sets.by_hand()).cloned().collect();
    let Managed { accepted, retained, sets, next_parents, .. } = managed;
    let options = inputs.map_or(stated, |inputs| inputs.options);
    let protects_secrets =
        has_shared || options.layout == Layout::Shared || options.profile.tls.reads_contents();
    let plan = Plan {
        listeners,
        findings,
        accepted,
        retained,
        sets,
        next_parents,
        by_hand,
        checked,
        protects_secrets,
        ..Plan::default()
    };
    Ok((plan, options))
}

/// What the accepted claims make, and the findings about Certificates.
pub(crate) fn evaluate(inputs: &PlanInputs, stored: &StoredState) -> (Managed, Vec<Finding>) {
    let mut findings = Vec::new();
    let claimant = |certificate| Claimant::of(certificate, inputs, stored, &mut findings);
    let mut claimants: Vec<_> = inputs.certificates.iter().filter_map(claimant).collect();
    let unclaimed_secrets = claims::unclaimed_secrets(&claimants, stored);
    let stand_ins = claims::stand_ins(&claimants, stored, inputs);
    claimants.extend(stand_ins.iter().filter_map(|it| Claimant::stand_in(it, inputs, stored)));
    let claims = claims::in_order(&claimants, stored, &unclaimed_secrets, inputs.grace);
    let resolution = resolve(inputs, stored, &claims, &unclaimed_secrets);
    findings.extend(resolution.findings);
    let builder = ListenerBuilder { gateway: &inputs.gateway.id, options: &inputs.options };
    let rendered = render(resolution.placed, resolution.retained_secrets, builder);
    let outside_scope = inputs.listeners_outside_scope().map(|it| it.listener);
    (Managed::of(rendered, resolution.next_parents, outside_scope), findings)
}
