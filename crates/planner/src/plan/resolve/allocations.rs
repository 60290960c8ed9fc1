//! The room and the names that are in use.

use std::collections::{BTreeMap, BTreeSet};

use super::placement::Placement;
use crate::{
    k8s::{MAX_LISTENERS, ObjectName},
    plan::{
        claims::Claim,
        inputs::PlanInputs,
        naming,
        ownership::{Owner, Place},
    },
};

pub(super) struct Allocations<'a> {
    inputs: &'a PlanInputs<'a>,
    /// The Gateway's listeners for single hostnames.
    pub single: usize,
    /// The Secrets of the shared listener, each with how many claims it serves there.
    pub shared: BTreeMap<ObjectName, usize>,
    /// The claims on the Gateway that have no ListenerSet on the way.
    pub staying: usize,
    /// For each namespace, its listeners anywhere and its Secrets in the shared one.
    by_namespace: BTreeMap<String, usize>,
    /// On the Gateway, or in the ListenerSets of one Certificate. No name is used again in the
    /// write that frees it, since a route may still refer to it.
    names: BTreeSet<(Option<ObjectName>, String)>,
    /// Each Certificate's ListenerSets, with how many listeners they have had or gained.
    sets: BTreeMap<ObjectName, Vec<(ObjectName, usize)>>,
    new_sets: BTreeSet<ObjectName>,
}

impl<'a> Allocations<'a> {
    pub fn new(inputs: &'a PlanInputs<'a>) -> Self {
        let (mut names, mut sets) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
        for set in &inputs.sets.attached {
            let Some(certificate) = &set.certificate else { continue };
            names.extend(
                set.listeners.iter().map(|it| (Some(certificate.clone()), it.name().into())),
            );
            sets.entry(certificate.clone())
                .or_default()
                .push((set.id.clone(), set.listeners.len()));
        }
        let (shared, by_namespace, new_sets) = Default::default();
        Self { inputs, single: 0, shared, staying: 0, by_namespace, names, sets, new_sets }
    }

    /// How many more listeners the Gateway can take.
    pub fn free_slots(&self) -> usize {
        let managed = self.single + usize::from(!self.shared.is_empty());
        MAX_LISTENERS.saturating_sub(self.inputs.gateway.manual().count() + managed)
    }

    pub fn used_by(&self, namespace: &str) -> usize {
        self.by_namespace.get(namespace).copied().unwrap_or_default()
    }

    pub fn add(&mut self, placement: &Placement) {
        let Placement { owner, secret, next } = placement;
        let counts = match owner.place {
            Place::Manual => return,
            Place::Shared => {
                let claims = self.shared.entry(secret.clone()).or_default();
                *claims += 1;
                *claims == 1
            }
            Place::Listener | Place::Set(_) | Place::ManualSet(_) => true,
        };
        *self.by_namespace.entry(owner.namespace.clone()).or_default() += usize::from(counts);
        self.single += usize::from(owner.place == Place::Listener);
        self.staying += usize::from(owner.place.set().is_none() && next.is_none());
        for owner in placement.owners() {
            self.reserve(owner);
        }
    }

    pub fn remove(&mut self, Placement { owner, secret, next }: &Placement) {
        let counted = match (&owner.place, self.shared.get_mut(secret)) {
            (Place::Manual, _) => return,
            (Place::Shared, Some(claims @ 2..)) => {
                *claims -= 1;
                false
            }
            (Place::Shared, _) => self.shared.remove(secret).is_some(),
            _ => true,
        };
        *self.by_namespace.entry(owner.namespace.clone()).or_default() -= usize::from(counted);
        self.single -= usize::from(owner.place == Place::Listener);
        self.staying -= usize::from(owner.place.set().is_none() && next.is_none());
    }

    /// The first of a Certificate's ListenerSets that has room, or else a new one.
    pub fn set_with_room(&self, certificate: &ObjectName) -> ObjectName {
        let own = self.sets.get(certificate).map_or(&[][..], Vec::as_slice);
        if let Some((id, _)) = own.iter().find(|(_, used)| *used < MAX_LISTENERS) {
            return id.clone();
        }
        let id = |name: &str| ObjectName::new(certificate.namespace(), name);
        let is_taken = |name: &str| {
            self.inputs.sets.names.contains(&id(name)) || self.new_sets.contains(&id(name))
        };
        id(&naming::set_name(certificate, &self.inputs.gateway.id, own.len() + 1, is_taken))
    }

    /// A hostname that moves to a ListenerSet keeps its listener's name, if that is free there.
    pub fn free_name(&self, claim: &Claim, place: &Place) -> String {
        let scope = place.set().map(|_| claim.certificate());
        let is_taken = |name: &str| self.names.contains(&(scope.cloned(), name.to_owned()));
        let stored = claim.on_gateway.filter(|it| it.place == Place::Listener && scope.is_some());
        let max_length = self.inputs.options.max_name_length;
        stored.map(|it| it.listener.name()).filter(|name| !is_taken(name)).map_or_else(
            || naming::listener_name(claim.certificate(), claim.hostname, max_length, is_taken),
            String::from,
        )
    }

    fn reserve(&mut self, Owner { place, listener, certificate, .. }: &Owner) {
        let name = listener.name().to_owned();
        match (place, certificate) {
            (Place::Listener, _) => drop(self.names.insert((None, name))),
            (Place::Set(id), Some(certificate))
                if self.names.insert((Some(certificate.clone()), name.clone())) =>
            {
                let own = self.sets.entry(certificate.clone()).or_default();
                if let Some((_, used)) = own.iter_mut().find(|(own, _)| own == id) {
                    *used += 1;
                } else {
                    own.push((id.clone(), 1));
                    self.new_sets.insert(id.clone());
                }
            }
            _ => {}
        }
    }
}
