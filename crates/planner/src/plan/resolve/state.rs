//! What has been decided so far.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, HashMap, HashSet},
};

use super::{
    allocations::Allocations,
    listeners::ListenerBuilder,
    placement::{NextParents, Placement},
};
use crate::{
    config::{Consent, Layout, Options, TlsHandling},
    k8s::{Hostname, Listener, ObjectName},
    plan::{
        claims::Claim,
        grace::Retained,
        inputs::{Needs, PlanInputs, Routes},
        ownership::{Ownership, Place, ServingListener},
        stored::StoredState,
    },
};

pub(super) struct State<'a> {
    pub inputs: &'a PlanInputs<'a>,
    pub stored: &'a StoredState<'a>,
    /// The strongest first. An index into it stands for a claim.
    pub claims: &'a [Claim<'a>],
    /// The Gateway as it is planned: its manual listeners, the ListenerSets that are not ours, and
    /// the claims that have a placement.
    pub table: Ownership<'a>,
    pub allocations: Allocations<'a>,
    pub placements: BTreeMap<usize, Placement>,
    /// The lookups that the tests so far have depended on.
    pub needs: Cell<Needs>,
    pub next_parents: RefCell<NextParents>,
    /// The shared listener, as the data plane sees it while any claim is there.
    pub shared: ServingListener,
    /// The Secrets that stay in it with no claim.
    pub retained_secrets: Vec<Retained>,
    /// The hostnames, each with its namespace, that the successors of those Secrets wait for.
    pub reserved: HashSet<(&'a str, &'a Hostname)>,
    /// The Secret of each stand-in, by its hostname and its Certificate.
    pub stand_ins: HashMap<(&'a Hostname, &'a ObjectName), &'a ObjectName>,
}

impl<'a> State<'a> {
    pub fn new(
        inputs: &'a PlanInputs<'a>,
        stored: &'a StoredState<'a>,
        claims: &'a [Claim<'a>],
    ) -> Self {
        let PlanInputs { gateway, options, sets, routes, .. } = inputs;
        let mut table = Ownership::new(&gateway.id, gateway.manual(), sets.by_hand());
        if let Routes::Listed(routes, labels) = routes {
            table = table.with_routes(routes, labels);
        }
        let shared = ListenerBuilder { gateway: &gateway.id, options }.shared(&[]);
        Self {
            inputs,
            stored,
            claims,
            table,
            allocations: Allocations::new(inputs),
            placements: BTreeMap::new(),
            needs: Cell::default(),
            next_parents: RefCell::default(),
            shared: ServingListener::on_gateway(&gateway.id, &shared),
            retained_secrets: Vec::new(),
            reserved: HashSet::new(),
            stand_ins: (claims.iter().filter(|it| it.by.is_stand_in))
                .map(|it| ((it.hostname, it.certificate()), it.by.secret))
                .collect(),
        }
    }

    /// Gives a claim its placement, in place of the one that it had.
    pub fn place(&mut self, index: usize, claim: &Claim, placement: Placement) {
        if let Some(old) = self.placements.remove(&index) {
            self.table.remove_claim(claim.hostname, claim.certificate());
            self.allocations.remove(&old);
        }
        for owner in placement.owners() {
            self.table.add_claim(claim.hostname, owner.clone());
        }
        self.allocations.add(&placement);
        self.placements.insert(index, placement);
    }

    pub fn consent(&self, claim: &Claim) -> Consent {
        let consent = if claim.is_new() { Options::consent } else { Options::consent_to_keep };
        consent(&self.inputs.options, self.inputs.gateway, claim.by.namespace(), claim.hostname)
    }

    /// Whether it keeps its listener with no consent, only because that was there first.
    pub fn is_adopted(&self, claim: &Claim) -> bool {
        claim.by.foreign
            && self.inputs.options.adopts(self.inputs.before)
            && claim.stored().is_some_and(|owner| owner.place.set().is_none())
    }

    /// Whether nothing about its listener may change.
    pub fn is_frozen(&self, claim: &Claim) -> bool {
        claim.by.frozen
            || self.is_adopted(claim)
            || self.inputs.options.profile.tls == TlsHandling::EndsAtEdge
    }

    /// The claim at the stored listener `at`, which keeps its name and gets `secret`.
    pub fn staying_at(&self, claim: &Claim, at: &ServingListener, secret: ObjectName) -> Placement {
        let listener = match at.place {
            Place::Shared => self.shared.listener.clone(),
            Place::Manual | Place::ManualSet(_) => at.listener.clone(),
            Place::Listener | Place::Set(_) if self.is_frozen(claim) => at.listener.clone(),
            Place::Listener | Place::Set(_) => {
                let built = self.builder().for_claim(claim, &at.place, at.listener.name(), &secret);
                // Most stay as they are, and can share the stored one's memory.
                if built == at.listener { at.listener.clone() } else { built }
            }
        };
        placement(claim, at.place.clone(), listener, secret)
    }

    /// The claim at a new listener of its layout. Nothing is reserved for it yet.
    pub fn proposal(&self, claim: &Claim) -> Placement {
        let secret = claim.by.secret.clone();
        let place = match claim.by.layout {
            Layout::Shared => return self.staying_at(claim, &self.shared, secret),
            Layout::PerHostname => Place::Listener,
            Layout::ListenerSet => Place::Set(self.allocations.set_with_room(claim.certificate())),
        };
        let listener = self.builder().for_claim(
            claim,
            &place,
            &self.allocations.free_name(claim, &place),
            &secret,
        );
        placement(claim, place, listener, secret)
    }

    /// The listener that gets the TLS connections for `hostname` on the managed port. With `without`,
    /// as if that claim had no listener. A ListenerSet counts only once it is stored, since the
    /// companion may be late with it or fail.
    pub fn serving(
        &self,
        hostname: &Hostname,
        without: Option<&Claim>,
    ) -> Option<&ServingListener> {
        self.first_match(hostname, |owner| {
            without.is_some_and(|claim| claim.is_served_by(owner)) || self.stored.lacks_set(owner)
        })
    }

    /// The listener with a hostname that would get the claim's once that is `leaving` its own. Here a
    /// ListenerSet counts from when it is planned until it is deleted.
    pub fn next_best(&self, claim: &Claim, leaving: &Place) -> Option<&ServingListener> {
        let planned = self.first_match(claim.hostname, |owner| claim.is_served_by(owner));
        let stored = || {
            let mut all = claim.hostname.patterns().flat_map(|it| self.stored.sets_on_port(&it));
            all.find(|it| it.place != *leaving || !claim.is_served_by(it))
        };
        planned.filter(|it| it.listener.hostname().is_some()).or_else(stored)
    }

    fn first_match(
        &self,
        hostname: &Hostname,
        is_left_out: impl Fn(&ServingListener) -> bool,
    ) -> Option<&ServingListener> {
        let found = self.table.matching(hostname).find(|owner| {
            let binding = owner.listener.binding();
            binding.speaks_tls() && binding.port == self.inputs.options.port && !is_left_out(owner)
        });
        // A ListenerSet's listener with no hostname comes after the Gateway's.
        let is_specific = |owner: &&ServingListener| {
            owner.listener.hostname().is_some() || owner.place == Place::Manual
        };
        let shared = Some(&self.shared).filter(|_| !self.allocations.shared.is_empty());
        found.filter(is_specific).or(shared).or(found)
    }

    pub fn builder(&self) -> ListenerBuilder<'a> {
        ListenerBuilder { gateway: &self.inputs.gateway.id, options: &self.inputs.options }
    }
}

fn placement(claim: &Claim, place: Place, listener: Listener, secret: ObjectName) -> Placement {
    let (namespace, certificate) = (claim.by.namespace().into(), Some(claim.certificate().clone()));
    Placement {
        owner: ServingListener { namespace, place, listener, certificate },
        secret,
        next: None,
    }
}
