//! What has been decided so far.

use std::{
    cell::{OnceCell, RefCell},
    collections::{BTreeMap, HashMap, HashSet},
};

use super::{
    allocations::Allocations,
    listeners::ListenerBuilder,
    placement::{NextParents, Placement},
};
use crate::{
    config::{Consent, DetachRoutes, Layout, Options, TlsHandling},
    diagnostic::Refusal,
    k8s::{Dependency, Hostname, Listener, MAX_LISTENERS, Namespaces, ObjectName},
    plan::{
        claims::Claim,
        grace::Retained,
        inputs::PlanInputs,
        ownership::{Ownership, Place, ServingListener},
        stored::StoredState,
        traffic::{Guards, Routes, Traffic},
    },
};

/// The listeners that stay free for the Gateway's owner, where hostnames can go to ListenerSets.
const RESERVED_SLOTS: usize = 8;

pub(super) struct Draft<'a> {
    pub inputs: &'a PlanInputs<'a>,
    pub stored: &'a StoredState<'a>,
    /// The strongest first. An index into it stands for a claim.
    pub claims: &'a [Claim<'a>],
    /// The Gateway as it is planned: its manual listeners, the ListenerSets that are not ours, and
    /// the claims that have a placement.
    pub table: Ownership<'a>,
    pub allocations: Allocations<'a>,
    pub placements: BTreeMap<usize, Placement>,
    /// `None` if they could not be listed.
    routes: OnceCell<Option<Routes<'a>>>,
    no_routes: Routes<'a>,
    guards: OnceCell<Guards<'a>>,
    /// The listeners with the protocol TLS on the managed port, each with whether it is in a ListenerSet.
    pub passthrough: Vec<(&'a Listener, bool)>,
    /// Whose hostnames move to and from ListenerSets. That takes several writes, so `true` counts in each.
    moving: DetachRoutes,
    /// Whose routes such a move may detach.
    pub confirmed: DetachRoutes,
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

impl<'a> Draft<'a> {
    pub fn new(
        inputs: &'a PlanInputs<'a>,
        stored: &'a StoredState<'a>,
        claims: &'a [Claim<'a>],
    ) -> Self {
        let PlanInputs { gateway, options, sets, .. } = inputs;
        let in_sets = sets.sections().map(|it| (it.listener, true));
        let passthrough = (gateway.manual().map(|it| (it, false)).chain(in_sets))
            .filter(|(it, _)| (it.binding().protocol, it.binding().port) == ("TLS", options.port))
            .collect();
        let shared = ListenerBuilder { gateway: &gateway.id, options }.shared(&[]);
        let mut table = Ownership::new(&gateway.id, gateway.manual(), sets.by_hand());
        let mut allocations = Allocations::new(inputs);
        for on in inputs.listeners_outside_scope() {
            table.add_listener(on.clone());
            allocations.add_unclaimed(&on);
        }
        Self {
            inputs,
            stored,
            claims,
            table,
            allocations,
            placements: BTreeMap::new(),
            routes: OnceCell::new(),
            no_routes: Routes::new(&gateway.id, [], Namespaces::NONE),
            guards: OnceCell::new(),
            passthrough,
            moving: DetachRoutes::read(&gateway.annotations).unwrap_or(DetachRoutes::NONE),
            confirmed: DetachRoutes::confirmed_by(&gateway.annotations, &inputs.before.annotations),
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
        self.unplace(index, claim);
        if self.stored.lacks_set(&placement.on) {
            self.table.add_unwritten(claim.hostname, placement.on.clone());
        } else {
            self.table.add_claim(claim.hostname, placement.on.clone());
        }
        self.allocate(&placement);
        self.placements.insert(index, placement);
    }

    /// Takes a claim's placement away, and gives it.
    pub fn unplace(&mut self, index: usize, claim: &Claim) -> Option<Placement> {
        let old = self.placements.remove(&index)?;
        self.table.remove_claim(claim.hostname, claim.certificate());
        self.allocations.remove(&old);
        Some(old)
    }

    /// Whether a claim at `place` is to go to its layout. A hand-written listener is never left.
    pub fn is_misplaced(&self, claim: &Claim, place: &Place) -> bool {
        if !claim.changes_parent(place) {
            return !place.is_manual() && place.layout() != Some(claim.by.layout);
        }
        let is_confirmed = claim.by.detaches_routes || self.moving.covers(claim.by.namespace());
        // A change in any namespace can free the slot that this move waits for.
        if is_confirmed && self.may_overflow(claim) {
            self.inputs.depends_on(Dependency::Cluster);
        }
        is_confirmed && !self.overflows(claim)
    }

    /// Whether the claim goes to a ListenerSet if it finds the Gateway full.
    pub fn may_overflow(&self, claim: &Claim) -> bool {
        let PlanInputs { options, sets, .. } = self.inputs;
        claim.by.layout == Layout::PerHostname
            && options.attach_routes
            && options.has_listener_sets
            && sets.admit(claim.by.namespace())
    }

    /// Whether it does now.
    pub fn overflows(&self, claim: &Claim) -> bool {
        self.may_overflow(claim) && self.allocations.free_slots() <= RESERVED_SLOTS
    }

    /// Whether the claim has overflowed to `place` while the stored Gateway still has room. The policy
    /// may see other Certificates than the companion, and give the hostname one of those slots too.
    pub fn awaits_full_gateway(&self, claim: &Claim, place: &Place) -> bool {
        let is_overflow = claim.by.layout == Layout::PerHostname && place.set().is_some();
        is_overflow
            && self.inputs.before.listeners.iter().filter(|it| !it.is_check()).count()
                + RESERVED_SLOTS
                < MAX_LISTENERS
    }

    /// Whether the Gateway has one claim left and no manual listener. It needs one listener, and one
    /// that stayed with no claim would lose its grant.
    pub fn has_one_listener(&self) -> bool {
        let in_shared =
            self.allocations.shared.values().sum::<usize>() - self.retained_secrets.len();
        self.allocations.single + in_shared == 1 && self.inputs.gateway.manual().next().is_none()
    }

    /// Counts the room that `placement` takes. The shared listener exists while it has a Secret.
    pub fn allocate(&mut self, placement: &Placement) {
        self.allocations.add(placement);
        self.table.set_shared((!self.allocations.shared.is_empty()).then(|| self.shared.clone()));
    }

    /// The listeners as they are planned so far, with no routes.
    pub fn listeners(&self) -> Traffic<'_> {
        Traffic::new(&self.table, &self.no_routes)
    }

    /// The same with the routes and guards, if `hostname` is served already and so could lose one.
    pub fn traffic(&self, hostname: &Hostname) -> Result<Traffic<'_>, Refusal> {
        if self.listeners().tls_listeners(hostname).is_empty() {
            return Ok(self.listeners());
        }
        let inputs = self.inputs;
        let index = || {
            let (all, labels) = inputs.routes()?;
            Some(Routes::new(&inputs.gateway.id, all, labels).with_following(inputs.following()))
        };
        let routes = self.routes.get_or_init(index).as_ref().ok_or(Refusal::RoutesUnknown)?;
        let policies = inputs.policies().map_err(|kind| Refusal::PoliciesUnknown(kind.name))?;
        let guards = self.guards.get_or_init(|| Guards::new(inputs.gateway, policies));
        Ok(Traffic::new(&self.table, routes).with_guards(guards))
    }

    pub fn consent(&self, claim: &Claim) -> Consent {
        let consent = if claim.is_new() { Options::consent } else { Options::consent_to_keep };
        consent(&self.inputs.options, self.inputs.gateway, claim.by.namespace(), claim.hostname)
    }

    /// Whether its namespace has consent, or needs none.
    pub fn check_consent(&self, claim: &Claim) -> Result<(), Refusal> {
        match self.consent(claim) {
            consent if consent.is_given() || self.is_adopted(claim) => Ok(()),
            consent => Err(Refusal::without(consent, &self.inputs.options)),
        }
    }

    /// Whether it keeps its listener with no consent, only because that was there first.
    pub fn is_adopted(&self, claim: &Claim) -> bool {
        claim.by.foreign
            && self.inputs.options.adopts(self.inputs.before)
            && claim.stored().is_some_and(|listener| listener.place.set().is_none())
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

    /// The claim at a new listener of `layout`. Nothing is reserved for it yet.
    pub fn proposal(&self, claim: &Claim, layout: Layout) -> Placement {
        let secret = claim.by.secret.clone();
        let place = match layout {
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

    pub fn builder(&self) -> ListenerBuilder<'a> {
        ListenerBuilder { gateway: &self.inputs.gateway.id, options: &self.inputs.options }
    }
}

fn placement(claim: &Claim, place: Place, listener: Listener, secret: ObjectName) -> Placement {
    let (namespace, certificate) = (claim.by.namespace().into(), Some(claim.certificate().clone()));
    Placement { on: ServingListener { namespace, place, listener, certificate }, secret }
}
