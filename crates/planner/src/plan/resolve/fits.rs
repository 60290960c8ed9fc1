//! Whether a claim's listener can exist beside the others: conflicts, room and limits.

use super::{draft::Draft, placement::Placement, succession};
use crate::{
    config::Layout,
    diagnostic::Refusal,
    k8s::{Binding, Conflict, Dependency, Gateway, Listener},
    plan::{
        claims::Claim,
        ownership::{Place, ServingListener},
    },
};

/// Whether `claim`, which is served at `from` unless it is new, fits in `layout`.
pub(super) fn check(
    draft: &Draft,
    claim: &Claim,
    layout: Layout,
    from: Option<&Placement>,
) -> Result<(), Refusal> {
    check_takes_secrets(draft)?;
    check_manual_listeners(draft, claim, layout)?;
    if from.is_none() {
        check_unclaimed(draft, claim)?;
    }
    if let Some(listener) = overlapped_passthrough(draft, claim, layout == Layout::Shared) {
        return Err(Refusal::OverlapsTls(listener.name().into()));
    }
    if layout == Layout::ListenerSet && !draft.inputs.sets.admit(claim.by.namespace()) {
        return Err(Refusal::SetsNotAllowed);
    }
    if let Some(set) = claim.rival_set() {
        return Err(Refusal::TakenBySet(set.clone()));
    }
    check_merged_gateways(draft, claim)?;
    claim.check_secret()?;
    if claim.is_new() && claim.by.waiting {
        return Err(Refusal::NotIssued);
    }
    check_room(draft, claim, layout, from)?;
    check_room_on_port(draft, claim)?;
    check_namespace_limit(draft, claim, from)
}

fn check_takes_secrets(draft: &Draft) -> Result<(), Refusal> {
    let annotation = draft.inputs.options.profile.certificate_annotation;
    let is_set =
        |key: &&str| draft.inputs.gateway.annotations.get(key).is_some_and(|it| !it.is_empty());
    annotation.filter(is_set).map_or(Ok(()), |key| Err(Refusal::CertificatesElsewhere(key)))
}

fn check_merged_gateways(draft: &Draft, claim: &Claim) -> Result<(), Refusal> {
    let merged = draft.inputs.merged().ok_or(Refusal::RoutesUnknown)?;
    let catch_all = || merged.holder(None).filter(|_| claim.by.layout == Layout::Shared);
    let holder = merged.holder(Some(claim.hostname)).or_else(catch_all);
    holder.map_or(Ok(()), |gateway| Err(Refusal::TakenByGateway(gateway.clone())))
}

pub(super) fn check_manual_listeners(
    draft: &Draft,
    claim: &Claim,
    layout: Layout,
) -> Result<(), Refusal> {
    let (gateway, binding) =
        (draft.inputs.gateway, Binding::https(draft.inputs.options.port, claim.hostname));
    check_binding(gateway, binding)?;
    let catch_all = gateway.manual_conflict(Binding { hostname: None, ..binding });
    match catch_all.filter(|_| layout == Layout::Shared) {
        Some((_, manual)) => {
            Err(Refusal::CatchAll { listener: manual.name().into(), port: binding.port })
        }
        None => Ok(()),
    }
}

pub(super) fn check_binding(gateway: &Gateway, binding: Binding) -> Result<(), Refusal> {
    match gateway.manual_conflict(binding) {
        Some((Conflict::Port, manual)) => {
            Err(Refusal::PortConflict { listener: manual.name().into(), port: binding.port })
        }
        Some((Conflict::Hostname, manual)) => Err(Refusal::TakenByListener(manual.name().into())),
        None => Ok(()),
    }
}

pub(super) fn check_unclaimed(draft: &Draft, claim: &Claim) -> Result<(), Refusal> {
    let claimant = draft.table.claimant(claim.hostname.as_str());
    claimant.map_or(Ok(()), |(_, holder)| Err(taken_by(draft, claim, holder)))
}

/// The refusal of a claim whose hostname `holder` has.
pub(super) fn taken_by(draft: &Draft, claim: &Claim, holder: &ServingListener) -> Refusal {
    let is_tenants = holder.namespace != draft.inputs.gateway.namespace();
    let claimant =
        draft.table.claimant(claim.hostname.as_str()).map(|(certificate, _)| certificate);
    match (
        claimant.filter(|_| holder.place != Place::Manual || holder.certificate.is_some()),
        holder.place.set(),
    ) {
        (Some(winner), _) if let Some(&secret) = draft.stand_ins.get(&(claim.hostname, winner)) => {
            Refusal::InGracePeriod(secret.clone())
        }
        (Some(_), Some(set)) if is_tenants && (!claim.by.foreign || claim.on_gateway.is_some()) => {
            Refusal::ServedInSet(set.clone())
        }
        (Some(winner), _) => Refusal::TakenByCertificate(winner.clone()),
        (None, Some(set)) => Refusal::TakenBySet(set.clone()),
        (None, None) => Refusal::TakenByListener(holder.name().into()),
    }
}

fn check_room(
    draft: &Draft,
    claim: &Claim,
    layout: Layout,
    from: Option<&Placement>,
) -> Result<(), Refusal> {
    let (shared, limit) = (&draft.allocations.shared, draft.inputs.options.profile.max_secrets);
    let needs_slot = match layout {
        Layout::PerHostname => true,
        Layout::Shared if shared.len() >= limit && !shared.contains_key(claim.by.secret) => {
            // A successor must first ask for its grant, or the Secret that it replaces would never leave.
            succession::check_succeeds(draft, claim, &Place::Shared)?;
            return Err(Refusal::SecretLimit(limit));
        }
        Layout::Shared => shared.is_empty(),
        Layout::ListenerSet => false,
    };
    let frees_slot = from.is_some_and(|from| match from.on.place {
        Place::Shared => shared.values().sum::<usize>() == 1,
        _ => from.on.place == Place::Listener,
    });
    if !needs_slot || frees_slot {
        return Ok(());
    }
    if draft.allocations.free_slots() == 0 {
        return Err(Refusal::GatewayFull);
    }
    // An older claim of any namespace may take the last slot.
    if !draft.may_overflow(claim) {
        draft.inputs.depends_on(Dependency::Cluster);
    }
    Ok(())
}

fn check_room_on_port(draft: &Draft, claim: &Claim) -> Result<(), Refusal> {
    let Some(limit) = draft.inputs.options.profile.max_secrets_on_port else { return Ok(()) };
    let secrets = &draft.allocations.on_port;
    if secrets.len() < limit || secrets.contains_key(claim.by.secret) {
        return Ok(());
    }
    succession::check_succeeds(draft, claim, &Place::Shared)?;
    Err(Refusal::PortFull { port: draft.inputs.options.port, limit })
}

/// A namespace that is past its limit keeps what it has, and gets no more however the hostname arrives.
fn check_namespace_limit(
    draft: &Draft,
    claim: &Claim,
    from: Option<&Placement>,
) -> Result<(), Refusal> {
    let (allocations, limit) =
        (&draft.allocations, draft.inputs.options.max_listeners_per_namespace);
    let is_counted =
        claim.by.layout == Layout::Shared && allocations.shared.contains_key(claim.by.secret);
    let frees_one = from.is_some_and(|from| {
        from.on.place != Place::Shared || allocations.shared.get(&from.secret) == Some(&1)
    });
    let grows = claim.by.foreign && !is_counted && !frees_one;
    if grows && allocations.used_by(claim.by.namespace()) >= limit {
        return Err(Refusal::NamespaceFull { limit });
    }
    Ok(())
}

/// A TLS listener that the data plane cannot serve beside the claim's. One in a ListenerSet counts
/// only against a tenant, and only if it has a hostname, since any tenant may have written it.
pub(super) fn overlapped_passthrough<'a>(
    draft: &Draft<'a>,
    claim: &Claim,
    is_shared: bool,
) -> Option<&'a Listener> {
    let mut all =
        draft.passthrough.iter().take_while(|_| !draft.inputs.options.profile.allows_tls_overlap);
    let overlapped = all.find(|(listener, is_in_set)| {
        (!is_in_set || (claim.by.foreign && listener.hostname().is_some()))
            && (is_shared || listener.hostname().is_none_or(|it| claim.hostname.intersects(it)))
    });
    overlapped.map(|&(listener, _)| listener)
}
