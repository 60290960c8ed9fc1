//! Turns placements into the accepted claims and the ListenerSets of a plan.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    accepted::Accepted,
    claims::Claim,
    naming,
    ownership::{Owner, Place},
    resolve::{ListenerBuilder, Placed, Placement},
};
use crate::k8s::{Listener, ListenerSet, SHARED_NAME};

/// The ListenerSets are in order of name.
pub(super) fn render(
    placed: Vec<Placed>,
    builder: ListenerBuilder,
) -> (Vec<Accepted>, Vec<ListenerSet>) {
    let (sets, shared) = (listener_sets(&placed), shared_listener(&placed, builder));
    let on_gateway =
        placed.iter().map(|it| &it.placement.owner).filter(|it| it.place == Place::Listener);
    let names: BTreeSet<_> = on_gateway.map(|it| it.listener.name().to_owned()).collect();
    let accepted = |Placed { claim, placement: Placement { owner, secret, .. }, adopted }| {
        let claim: &Claim = claim;
        let listener = match owner.place {
            Place::Shared => shared.clone(),
            // Someone wrote this name by hand, and the shared listener needs it.
            Place::Listener
                if owner.listener.name() == SHARED_NAME
                    && !shared.certificate_refs().is_empty() =>
            {
                let (max_length, is_taken) =
                    (builder.options.max_name_length, |name: &str| names.contains(name));
                owner.listener.named(&naming::listener_name(
                    claim.certificate(),
                    claim.hostname,
                    max_length,
                    is_taken,
                ))
            }
            _ => owner.listener,
        };
        Accepted {
            certificate: claim.certificate().clone(),
            hostname: claim.hostname.clone(),
            was: claim
                .on_gateway
                .filter(|_| owner.place != Place::Manual)
                .map(|it| it.listener.name().into()),
            is_new: claim.is_new(),
            place: owner.place,
            listener,
            secret,
            adopted,
        }
    };
    (placed.into_iter().map(accepted).collect(), sets)
}

fn shared_listener(placed: &[Placed], builder: ListenerBuilder) -> Listener {
    let sharing =
        placed.iter().map(|it| &it.placement).filter(|it| it.owner.place == Place::Shared);
    let mut secrets: Vec<_> = sharing.map(|it| &it.secret).collect();
    secrets.sort_by_key(|secret| (secret.namespace(), secret.name()));
    secrets.dedup();
    builder.shared(&secrets)
}

fn listener_sets(placed: &[Placed]) -> Vec<ListenerSet> {
    let mut sets = BTreeMap::new();
    let owners = placed.iter().flat_map(|it| it.placement.owners());
    for Owner { place, listener, certificate, .. } in owners {
        let Place::Set(id) = place else { continue };
        let new = || ListenerSet {
            id: id.clone(),
            certificate: certificate.clone(),
            listeners: Vec::new(),
        };
        sets.entry(id).or_insert_with(new).listeners.push(listener.clone());
    }
    let mut sets: Vec<_> = sets.into_values().collect();
    for set in &mut sets {
        set.listeners.sort_by(|a, b| a.name().cmp(b.name()));
    }
    sets
}
