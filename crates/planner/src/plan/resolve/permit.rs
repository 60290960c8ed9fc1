//! The one test for every change: the namespace is entitled to the hostname, the listener fits,
//! nobody suffers a loss that the claim may not cause, and the listener works from its first moment.

use super::{draft::Draft, fits, placement::Placement, succession};
use crate::{
    config::{Layout, TlsHandling},
    diagnostic::{Detachment, Refusal},
    k8s::{Dependency, NotAttached},
    plan::{
        claims::Claim,
        ownership::{Place, ServingListener},
        traffic::{Applicant, Denial, HostnameUse, Loss, Lost, TenantRoute, Traffic, losses},
    },
};

/// A new listener for one claim, in the layout of its Certificate.
#[derive(Clone, Copy)]
pub(super) struct ClaimChange<'a, 'plan> {
    pub draft: &'a Draft<'plan>,
    pub claim: &'a Claim<'a>,
    /// Where the claim is served now, if it is.
    pub from: Option<&'a Placement>,
}

impl<'a, 'plan> ClaimChange<'a, 'plan> {
    pub fn new(draft: &'a Draft<'plan>, claim: &'a Claim<'a>) -> Self {
        Self { draft, claim, from: None }
    }

    pub fn permit(self) -> Result<Placement, Refusal> {
        let Self { draft, claim, from } = self;
        if draft.inputs.options.profile.tls == TlsHandling::EndsAtEdge {
            return Err(Refusal::TlsEndsAtEdge);
        }
        draft.inputs.depends_on(Dependency::Hostname(claim.hostname.clone()));
        self.entitled()?;
        let layout = if from.is_none() && draft.overflows(claim) {
            Layout::ListenerSet
        } else {
            claim.by.layout
        };
        fits::check(draft, claim, layout, from)?;
        let to = draft.proposal(claim, layout);
        let traffic = draft.traffic(claim.hostname)?;
        self.check_losses(traffic, &to.on)?;
        self.check_works_at_once(traffic, &to.on)?;
        succession::check_succeeds(draft, claim, &to.on.place)?;
        Ok(to)
    }

    pub fn entitled(self) -> Result<(), Refusal> {
        let Self { draft, claim, from } = self;
        // Only the policy writes a listener of the Gateway. But a tenant can write a ListenerSet, or
        // add a name to a Secret of the shared listener, with no test of ours.
        if from.is_some_and(|it| it.on.place == Place::Listener) {
            return Ok(());
        }
        let is_in_shared = match from {
            Some(from) => from.on.place == Place::Shared,
            None => claim.may_succeed_shared && claim.by.layout == Layout::Shared,
        };
        let request = HostnameUse {
            applicant: Applicant::Certificate { is_in_shared, is_new: claim.is_new() },
            namespace: claim.by.namespace(),
            hostname: claim.hostname,
            consent: draft.consent(claim),
            options: &draft.inputs.options,
            is_on_port: &|port| port == draft.inputs.options.port,
            is_tenant: &|namespace| draft.inputs.is_tenant(namespace),
        };
        let ask = |traffic: Traffic<'a>| {
            let others = traffic.with_claim(claim.certificate(), claim.hostname, None);
            request.entitled(others).map_err(|denial| self.refusal(denial))
        };
        // Most refusals need no routes, and anyone can name a Gateway and so have them listed.
        ask(draft.listeners())?;
        succession::check_not_retained(draft, claim)?;
        if claim.by.foreign { ask(draft.traffic(claim.hostname)?) } else { Ok(()) }
    }

    fn refusal(self, denial: Denial) -> Refusal {
        match denial {
            Denial::Consent(consent) => Refusal::without(consent, &self.draft.inputs.options),
            Denial::Listener(holder) => fits::taken_by(self.draft, self.claim, holder),
            Denial::Wildcard(wildcard) => Refusal::UnderWildcard(wildcard),
            Denial::Route(route, hostname) => {
                Refusal::TakenByRoute { route: route.route.typed_id().into(), hostname }
            }
            Denial::KeptFor(namespace) => Refusal::KeptFor(namespace),
            // Services are given their hostnames only after the claims are decided.
            Denial::Service(_) => Refusal::HostnameNotAllowed,
        }
    }

    /// Whether the listener that gets the hostname while its own is removed has the same guards.
    pub fn check_guards_without(self) -> Result<(), Refusal> {
        let Self { draft, claim, .. } = self;
        let before = draft.traffic(claim.hostname)?;
        let after = before.with_claim(claim.certificate(), claim.hostname, None);
        let lost = losses(before, after, Some(claim.hostname), false);
        let mut guards = lost.iter().filter(|loss| matches!(loss.lost, Lost::Guard(_)));
        guards.try_for_each(|loss| self.may_cause(loss, before))
    }

    fn check_losses(self, before: Traffic, to: &ServingListener) -> Result<(), Refusal> {
        let Self { draft, claim, .. } = self;
        let after = before.with_claim(claim.certificate(), claim.hostname, Some(to));
        for hostname in before.at_or_below(claim.hostname) {
            let lost = losses(before, after, Some(&hostname), hostname == *claim.hostname);
            lost.iter().try_for_each(|loss| self.may_cause(loss, before))?;
            // A ListenerSet may be written before the Gateway, whose new listeners protect no name until then.
            if let Some(listener) = before.tls_listener(&hostname, draft.inputs.options.port)
                && let Some(certificate) = listener.certificate.clone()
                && (to.place.set().is_some() && hostname != *claim.hostname)
                && draft.stored.lacks_listener(listener)
            {
                return Err(Refusal::WouldShadow { hostname, certificate });
            }
        }
        Ok(())
    }

    fn may_cause(
        self,
        Loss { hostname, to, lost, .. }: &Loss,
        traffic: Traffic,
    ) -> Result<(), Refusal> {
        let claim = self.claim;
        let hostname = hostname.clone().unwrap_or_else(|| claim.hostname.clone());
        match *lost {
            Lost::Certificate(ServingListener { certificate: Some(holder), .. })
                if hostname != *claim.hostname =>
            {
                Err(Refusal::WouldShadow { hostname, certificate: holder.clone() })
            }
            Lost::Certificate(ServingListener { certificate: Some(holder), .. })
                if holder != claim.certificate() =>
            {
                Err(Refusal::TakenByCertificate(holder.clone()))
            }
            Lost::Guard(ref guard) if !self.draft.inputs.options.waives_guards(&hostname) => {
                Err(Refusal::PolicyWouldDetach(guard.clone()))
            }
            // The claim's own namespace is entitled to the hostname, and no third one is.
            Lost::ToRoute(route) if route.namespace != claim.by.namespace() => {
                Err(Refusal::TakenByRoute { route: route.route.typed_id().into(), hostname })
            }
            Lost::Coverage(route) if route.holds && !self.gives_up(route) => {
                Err(Refusal::RouteNotCovered { route: route.route.typed_id().into(), hostname })
            }
            Lost::Route { route, lists_hostname, is_last, .. }
                if let Some(to) = to
                    && self.must_keep(route, lists_hostname || is_last) =>
            {
                Err(Refusal::RouteWouldDetach(Box::new(Detachment {
                    route: route.route.typed_id(),
                    listener: to.section(traffic.table.gateway).id(),
                    cause: traffic
                        .routes
                        .takes(to, route)
                        .err()
                        .unwrap_or(NotAttached::OtherSection),
                    is_generated: route.is_generated,
                })))
            }
            _ => Ok(()),
        }
    }

    /// Whether `detach-routes` lets the change detach `route`. On a Certificate it speaks for that
    /// namespace's routes, or for all if it is the Gateway's. On the Gateway it speaks only for a move
    /// to or from a ListenerSet.
    fn gives_up(self, route: &TenantRoute) -> bool {
        let Self { draft, claim, from } = self;
        (claim.by.detaches_routes && (route.namespace == claim.by.namespace() || !claim.by.foreign))
            || ([claim.by.namespace(), &route.namespace]
                .iter()
                .any(|it| draft.confirmed.covers(it))
                && from.is_some_and(|from| claim.changes_parent(&from.on.place)))
    }

    /// A route `is_needed` if it lists the hostname, or the hostname would be left with no route.
    fn must_keep(self, route: &TenantRoute, is_needed: bool) -> bool {
        let (claim, is_own) = (self.claim, route.namespace == self.claim.by.namespace());
        // The companion tells a Service that its own namespace's new listener does not take its route.
        let is_told = claim.is_new() && is_own && route.is_generated && route.pinned_to().is_none();
        // A namespace's own wildcard route may be all that serves the hostname that it is moving.
        let holds =
            route.holds && (is_needed || (is_own && !claim.is_new() && !route.is_generated));
        holds && !is_told && !self.gives_up(route)
    }

    /// A listener that takes a route's traffic needs its Secret, its grant and the routes that follow,
    /// whatever `waitForIssuance` is. A new Certificate with no status may be a manifest, and waits only for those routes.
    fn check_works_at_once(
        self,
        traffic: Traffic<'a>,
        to: &ServingListener,
    ) -> Result<(), Refusal> {
        let Self { draft, claim, from } = self;
        let (taken, certificate) = (self.routes_taken(traffic, to), claim.by.certificate);
        // A missing Secret can break the shared listener for all, and `waitForIssuance` lets none have one.
        let must_serve =
            to.place == Place::Shared || (from.is_none() && draft.inputs.options.wait_for_issuance);
        if certificate.is_route && !certificate.issued && must_serve {
            return Err(claim.by.not_ready());
        }
        if from.is_none() && (certificate.is_assumed_issued() || taken.is_empty()) {
            return Ok(());
        }
        // With a companion, a stored one is planned before cert-manager has reported on it.
        let is_unreported = claim.by.awaits_issuance && certificate.created.is_some();
        if from.is_none() && !certificate.has_status && !is_unreported {
            return self.check_routes_have_followed(traffic, &taken, to);
        }
        if from
            .map_or(!certificate.issued, |it| it.on.place == Place::Shared && claim.by.is_unready())
        {
            return Err(claim.by.not_ready());
        }
        self.check_routes_have_followed(traffic, &taken, to)?;
        // A Secret that a listener of the Gateway serves has its grant, and a ListenerSet needs none.
        let needs_grant =
            to.place.set().is_none() && from.is_none_or(|it| it.on.place.set().is_some());
        if needs_grant { succession::check_granted(draft, claim) } else { Ok(()) }
    }

    /// The routes whose requests would go to `to` in place of another listener.
    fn routes_taken(self, before: Traffic<'a>, to: &ServingListener) -> Vec<&'a TenantRoute<'a>> {
        let (claim, port) = (self.claim, self.draft.inputs.options.port);
        let after = before.with_claim(claim.certificate(), claim.hostname, Some(to));
        let taken = before.at_or_below(claim.hostname).into_iter().filter_map(|hostname| {
            let from =
                before.tls_listener(&hostname, port).filter(|it| !it.is_same_listener(to))?;
            after.tls_listener(&hostname, port).filter(|it| it.is_same_listener(to))?;
            Some(before.serving(from, &hostname).collect::<Vec<_>>())
        });
        taken.flatten().filter(|route| route.holds).collect()
    }

    /// A route that follows its hostname is changed by a write of its own. So the plan says which
    /// listener the route must name next, and the hostname goes there once the stored route does.
    fn check_routes_have_followed(
        self,
        traffic: Traffic,
        taken: &[&TenantRoute],
        to: &ServingListener,
    ) -> Result<(), Refusal> {
        let listener = to.section(traffic.table.gateway).id();
        let (mut next_parents, mut awaited) = (self.draft.next_parents.borrow_mut(), None);
        for route in taken.iter().filter(|it| traffic.routes.follows(to, it)) {
            let parents = next_parents.entry(route.route.typed_id()).or_default();
            if !parents.contains(&listener) {
                parents.push(listener.clone());
            }
            if !traffic.routes.attaches(to, route) && !self.gives_up(route) {
                awaited.get_or_insert_with(|| route.route.typed_id());
            }
        }
        awaited.map_or(Ok(()), |route| Err(Refusal::AwaitsRoute(route.into())))
    }
}
