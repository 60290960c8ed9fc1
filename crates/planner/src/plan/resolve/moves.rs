//! The change that gives a served hostname its Certificate's Secret or layout.
//!
//! One hostname is never on two listeners of a port, since Envoy Gateway then takes it from the routes
//! of both. The Gateway and a ListenerSet cannot change in one write, so a hostname moves between them
//! only under `detach-routes`: it is removed first, and then added as a new claim.

use std::collections::HashSet;

use super::{draft::Draft, permit::ClaimChange, placement::Placement, succession};
use crate::{
    config::Layout,
    diagnostic::{ClaimWarning, Refusal},
    k8s::ObjectName,
    plan::{
        claims::Claim,
        ownership::{Place, ServingListener},
    },
};

/// Why a hostname stays where it is. `None` if it only waits for its Certificate to be issued.
pub(super) type Stay = Option<ClaimWarning>;

/// One served claim that lacks its Certificate's Secret, its layout, or both.
pub(super) struct Move<'a, 'plan> {
    pub draft: &'a Draft<'plan>,
    pub claim: &'a Claim<'a>,
    pub from: &'a Placement,
    /// A Certificate that lists the hostname in another Secret of the shared listener.
    pub rival_in_shared: Option<&'a ObjectName>,
    /// Whether the Gateway has room for all hostnames that are to leave the shared listener.
    pub shared_fits_singly: bool,
}

impl Move<'_, '_> {
    /// The Secret changes first, and the layout in a later step.
    pub fn next(&self) -> Result<Placement, Stay> {
        let Self { draft, claim, from, .. } = self;
        if !claim.has_new_secret(&from.secret) {
            return self.to_layout();
        }
        match succession::check_replaces(draft, claim, &from.secret, &from.on.place) {
            Ok(()) => Ok(draft.staying_at(claim, &from.on, claim.by.secret.clone())),
            Err(refusal) => Err(Some(ClaimWarning::Unchanged(refusal))),
        }
    }

    fn to_layout(&self) -> Result<Placement, Stay> {
        let Self { draft, claim, from, .. } = self;
        let (layout, leaves_shared) = (claim.by.layout, from.on.place == Place::Shared);
        // Among the Secrets of the shared listener, nothing records who had a hostname first.
        if let Some(rival) =
            self.rival_in_shared.filter(|_| leaves_shared || layout == Layout::Shared)
        {
            return Err(Some(ClaimWarning::AlsoClaimedBy { rival: rival.clone(), is_first: true }));
        }
        let obstacle = match layout {
            Layout::PerHostname if leaves_shared => {
                (!self.shared_fits_singly).then_some(ClaimWarning::NoRoom)
            }
            // A new place gets only the Certificate's own Secret, which must serve by then.
            _ if claim.by.waiting || from.secret != *claim.by.secret => return Err(None),
            Layout::PerHostname => None,
            Layout::Shared => (self.more_specific_than_shared())
                .map(|listener| ClaimWarning::MoreSpecificListener(listener.name().into())),
            Layout::ListenerSet if !draft.inputs.options.has_listener_sets => {
                Some(ClaimWarning::StaysWithoutSets)
            }
            Layout::ListenerSet => draft.has_one_listener().then_some(ClaimWarning::LastListener),
        };
        if obstacle.is_some() {
            return Err(obstacle);
        }
        ClaimChange { draft, claim, from: Some(from) }
            .permit()
            .map_err(|refusal| Some(ClaimWarning::staying_on(&from.secret, refusal)))
    }

    /// A listener that would get the hostname before the shared one. A ListenerSet counts from when it
    /// is planned until it is deleted.
    fn more_specific_than_shared(&self) -> Option<&ServingListener> {
        let Self { draft, claim, from, .. } = self;
        let others = draft.listeners().with_claim(claim.certificate(), claim.hostname, None);
        claim.hostname.patterns().find_map(|pattern| {
            let stored = draft
                .stored
                .sets_on_port(&pattern)
                .filter(|it| it.place != from.on.place || pattern != claim.hostname.as_str());
            let mut all = others.holders(&pattern).into_iter().chain(stored);
            all.find(|it| {
                it.hostname() == Some(&pattern) && it.binding().port == draft.inputs.options.port
            })
        })
    }
}

/// Whether a hostname that is removed keeps its guards meanwhile, and comes back as a new claim.
pub(super) fn check_returns(draft: &mut Draft, index: usize, claim: &Claim) -> Result<(), Refusal> {
    ClaimChange::new(draft, claim).check_guards_without()?;
    let Some(from) = draft.unplace(index, claim) else { return Ok(()) };
    let returns = ClaimChange::new(draft, &claim.once_removed()).permit().map(drop);
    draft.place(index, claim, from);
    returns
}

/// For a hostname that is stored on the Gateway and in its own ListenerSet too: its place in that
/// ListenerSet, if that is the one to stay. The routes decide, and then the layout.
pub(super) fn preferred_set(draft: &Draft, claim: &Claim, from: &Placement) -> Option<Placement> {
    let can_leave = from.on.place == Place::Listener && !draft.has_one_listener();
    let would_serve = draft.inputs.options.has_listener_sets && claim.rival_set().is_none();
    let stored = claim.in_own_set.filter(|_| can_leave && would_serve)?;
    let to = draft.staying_at(claim, stored, draft.stored.secret(stored)?);
    let traffic = draft.traffic(claim.hostname).ok()?;
    let [on_gateway, in_set] = [&from.on, &to.on].map(|listener| {
        let routes = traffic.serving(listener, claim.hostname);
        routes
            .filter(|it| traffic.routes.attaches(listener, it) && it.holds)
            .map(|it| it.route.typed_id())
            .collect::<HashSet<_>>()
    });
    let has_guards = traffic.guards.is_none_or(|guards| guards.lost(&from.on, &to.on).is_none());
    let is_wanted = in_set != on_gateway || claim.by.layout == Layout::ListenerSet;
    (has_guards && on_gateway.is_subset(&in_set) && is_wanted).then_some(to)
}
