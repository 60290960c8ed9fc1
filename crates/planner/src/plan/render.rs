//! Turns placements into the accepted claims and the ListenerSets of a plan.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    accepted::Accepted,
    claims::Claim,
    grace::Retained,
    naming,
    ownership::{Place, ServingListener},
    resolve::{ListenerBuilder, Placed, Placement},
};
use crate::{
    config::TlsHandling,
    k8s::{Listener, ListenerSet, ObjectName, SHARED_NAME},
};

pub(crate) struct Rendered {
    pub accepted: Vec<Accepted>,
    pub retained: Vec<Retained>,
    /// In order of name.
    pub sets: Vec<ListenerSet>,
}

/// `retained` are the Secrets that stay in the shared listener with no claim.
pub(super) fn render(
    placed: Vec<Placed>,
    mut retained: Vec<Retained>,
    builder: ListenerBuilder,
) -> Rendered {
    let (sets, shared) = (listener_sets(&placed), shared_listener(&placed, &retained, builder));
    for secret in &mut retained {
        secret.listener = shared.clone();
    }
    let on_gateway =
        placed.iter().map(|it| &it.placement.on).filter(|it| it.place == Place::Listener);
    let names: Vec<_> = on_gateway.map(|it| it.name().to_owned()).collect();
    let listener_of = |claim: &Claim, on: &ServingListener| match on.place {
        Place::Shared => shared.clone(),
        // Someone wrote this name by hand, and the shared listener needs it.
        Place::Listener if on.name() == SHARED_NAME && !shared.certificate_refs().is_empty() => {
            let (max_length, is_taken) =
                (builder.options.max_name_length, |name: &str| names.iter().any(|it| it == name));
            let name =
                naming::listener_name(claim.certificate(), claim.hostname, max_length, is_taken);
            on.listener.named(&name)
        }
        _ => on.listener.clone(),
    };

    let mut accepted = Vec::new();
    for Placed { claim, placement: Placement { on, secret }, adopted, is_deferred } in placed {
        let (listener, place, hostname) =
            (listener_of(claim, &on), on.place, claim.hostname.clone());
        if claim.by.is_stand_in {
            let (hostname, is_in_grace, successor) = (Some(hostname), true, None);
            retained.push(Retained { place, listener, secret, hostname, is_in_grace, successor });
            continue;
        }
        let was = claim.on_gateway.filter(|_| place != Place::Manual);
        accepted.push(Accepted {
            certificate: claim.certificate().clone(),
            hostname,
            was: was.map(|it| it.name().into()),
            is_new: claim.is_new(),
            place,
            listener,
            secret,
            adopted,
            is_deferred,
        });
    }
    Rendered { accepted, retained, sets }
}

fn shared_listener(placed: &[Placed], retained: &[Retained], builder: ListenerBuilder) -> Listener {
    let sharing = placed.iter().filter(|it| it.placement.on.place == Place::Shared);
    let retained = retained.iter().map(|it| &it.secret);
    let mut secrets: Vec<_> =
        sharing.clone().map(|it| &it.placement.secret).chain(retained.clone()).collect();
    secrets.sort_by_key(|secret| (secret.namespace(), secret.name()));
    secrets.dedup();
    // Of two Secrets with one name, the data plane then drops the later. That must be the weaker
    // claim's, or one that may still hold such a name since it is not issued again yet, or a
    // successor rather than a Secret that is retained for its other names.
    if builder.options.profile.tls == TlsHandling::ByListenerWithoutRepeats {
        let stale = sharing.clone().filter(|it| it.claim.by.is_unready());
        let stale: BTreeSet<_> = stale.map(|it| &it.placement.secret).collect();
        let (outranked, retained) = (outranked(sharing), retained.collect::<BTreeSet<_>>());
        secrets.sort_by_key(|it| {
            (outranked.contains(it), stale.contains(it), it.namespace(), !retained.contains(it))
        });
    }
    builder.shared(&secrets)
}

/// The Secrets that list a hostname which a stronger claim has in another.
fn outranked<'a>(placed: impl Iterator<Item = &'a Placed<'a>>) -> BTreeSet<&'a ObjectName> {
    let mut strongest = BTreeMap::new();
    let secrets = placed.map(|it| (it.claim.hostname, &it.placement.secret));
    secrets
        .filter(|&(hostname, secret)| *strongest.entry(hostname).or_insert(secret) != secret)
        .map(|(_, secret)| secret)
        .collect()
}

fn listener_sets(placed: &[Placed]) -> Vec<ListenerSet> {
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for Placed { claim, placement, .. } in placed {
        if let ServingListener { place: Place::Set(id), listener, .. } = &placement.on {
            members.entry(id).or_default().push((*claim, listener));
        }
    }
    let set = |(id, mut members): (&ObjectName, Vec<(&Claim, &Listener)>)| {
        members.sort_by_cached_key(|&(_, listener)| listener.name());
        // It stays with its Certificate while that has a hostname in it, and then goes to a successor.
        let claims = members.iter().map(|&(claim, _)| claim);
        let first = claims.min_by_key(|it| (it.by.is_stand_in, it.is_in_anothers_set()));
        ListenerSet {
            id: id.clone(),
            certificate: first.map(|claim| claim.certificate().clone()),
            listeners: members.into_iter().map(|(_, listener)| listener.clone()).collect(),
        }
    };
    members.into_iter().map(set).collect()
}
