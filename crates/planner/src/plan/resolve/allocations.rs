//! The room and the names that are in use.

use std::collections::{BTreeMap, BTreeSet};

use super::placement::Placement;
use crate::{
    k8s::{ListenerSet, MAX_LISTENERS, ObjectName, Section},
    plan::{
        claims::Claim,
        inputs::PlanInputs,
        naming,
        ownership::{Place, ServingListener},
    },
};

pub(super) struct Allocations<'a> {
    inputs: &'a PlanInputs<'a>,
    /// The Gateway's listeners for single hostnames.
    pub single: usize,
    /// The Secrets of the shared listener, each with how many claims it serves there.
    pub shared: BTreeMap<ObjectName, usize>,
    /// The same for all listeners on the managed port. Empty unless the data plane limits those.
    pub on_port: BTreeMap<ObjectName, usize>,
    /// For each namespace, its listeners anywhere, hand-written ones too, and its Secrets in the shared one.
    by_namespace: BTreeMap<String, usize>,
    /// The names of the Gateway's listeners. No name is used again in the write that frees it,
    /// since a route may still refer to it.
    names: BTreeSet<String>,
    /// The same for each of our ListenerSets, stored or new.
    names_in_set: BTreeMap<ObjectName, BTreeSet<String>>,
    /// Each Certificate's ListenerSets.
    sets: BTreeMap<ObjectName, Vec<ObjectName>>,
}

impl<'a> Allocations<'a> {
    pub fn new(inputs: &'a PlanInputs<'a>) -> Self {
        let (shared, on_port, by_namespace, names, names_in_set, sets) = Default::default();
        let mut allocations =
            Self { inputs, single: 0, shared, on_port, by_namespace, names, names_in_set, sets };
        let manual = inputs.gateway.sections().filter(|it| !it.listener.is_managed());
        for Section { parent, listener, .. } in
            manual.chain(inputs.sets.by_hand().flat_map(ListenerSet::sections))
        {
            if listener.binding().port == inputs.options.port {
                listener.secrets(parent.namespace()).for_each(|it| allocations.count_on_port(&it));
            }
        }
        for set in &inputs.sets.attached {
            let Some(certificate) = &set.certificate else {
                let tls = set.listeners.iter().filter(|it| it.binding().speaks_tls());
                *allocations.by_namespace.entry(set.id.namespace().into()).or_default() +=
                    tls.count();
                continue;
            };
            let names = set.listeners.iter().map(|it| it.name().to_owned());
            allocations.names_in(&set.id, certificate).extend(names);
        }
        allocations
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
        let Placement { on, secret } = placement;
        let counts = match on.place {
            Place::Manual | Place::ManualSet(_) => return,
            Place::Shared => {
                let claims = self.shared.entry(secret.clone()).or_default();
                *claims += 1;
                *claims == 1
            }
            Place::Listener | Place::Set(_) => true,
        };
        *self.by_namespace.entry(on.namespace.clone()).or_default() += usize::from(counts);
        self.single += usize::from(on.place == Place::Listener);
        self.count_on_port(secret);
        self.reserve(on);
    }

    /// Counts a managed listener of the Gateway whose claim the plan is not shown.
    pub fn add_unclaimed(&mut self, listener: &ServingListener) {
        self.single += 1;
        self.reserve(listener);
    }

    pub fn remove(&mut self, Placement { on, secret }: &Placement) {
        let counted = match (&on.place, self.shared.get_mut(secret)) {
            (Place::Manual | Place::ManualSet(_), _) => return,
            (Place::Shared, Some(claims @ 2..)) => {
                *claims -= 1;
                false
            }
            (Place::Shared, _) => self.shared.remove(secret).is_some(),
            _ => true,
        };
        *self.by_namespace.entry(on.namespace.clone()).or_default() -= usize::from(counted);
        self.single -= usize::from(on.place == Place::Listener);
        match self.on_port.get_mut(secret) {
            Some(uses @ 2..) => *uses -= 1,
            _ => drop(self.on_port.remove(secret)),
        }
    }

    fn count_on_port(&mut self, secret: &ObjectName) {
        if self.inputs.options.profile.max_secrets_on_port.is_some() {
            *self.on_port.entry(secret.clone()).or_default() += 1;
        }
    }

    /// The first of a Certificate's ListenerSets that has room, or else a new one.
    pub fn set_with_room(&self, certificate: &ObjectName) -> ObjectName {
        let own = || self.sets_of(certificate);
        if let Some((id, _)) = own().find(|(_, names)| names.len() < MAX_LISTENERS) {
            return id.clone();
        }
        let id = |name: &str| ObjectName::new(certificate.namespace(), name);
        let is_taken = |name: &str| {
            self.inputs.sets.names.contains(&id(name)) || self.names_in_set.contains_key(&id(name))
        };
        id(&naming::set_name(certificate, &self.inputs.gateway.id, own().count() + 1, is_taken))
    }

    pub fn free_name(&self, claim: &Claim, place: &Place) -> String {
        let is_in_set = place.set().is_some();
        let is_taken = |name: &str| {
            if is_in_set {
                self.sets_of(claim.certificate()).any(|(_, names)| names.contains(name))
            } else {
                self.names.contains(name)
            }
        };
        let max_length = self.inputs.options.max_name_length;
        naming::listener_name(claim.certificate(), claim.hostname, max_length, is_taken)
    }

    fn sets_of(
        &self,
        certificate: &ObjectName,
    ) -> impl Iterator<Item = (&ObjectName, &BTreeSet<String>)> {
        let own = self.sets.get(certificate).into_iter().flatten();
        own.filter_map(|id| self.names_in_set.get_key_value(id))
    }

    /// A ListenerSet that is new becomes that of `certificate`.
    fn names_in(&mut self, set: &ObjectName, certificate: &ObjectName) -> &mut BTreeSet<String> {
        self.names_in_set.entry(set.clone()).or_insert_with(|| {
            self.sets.entry(certificate.clone()).or_default().push(set.clone());
            BTreeSet::new()
        })
    }

    fn reserve(&mut self, ServingListener { place, listener, certificate, .. }: &ServingListener) {
        let names = match (place, certificate) {
            (Place::Listener, _) => &mut self.names,
            (Place::Set(id), Some(certificate)) => self.names_in(id, certificate),
            _ => return,
        };
        names.insert(listener.name().to_owned());
    }
}
