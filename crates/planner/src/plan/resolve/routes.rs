//! The tests that keep a claim from taking a route's traffic.

use super::state::State;
use crate::{
    config::Consent,
    diagnostic::{Detachment, Refusal},
    k8s::Hostname,
    plan::{
        claims::Claim,
        inputs::{Needs, Routes},
        ownership::{ANY_HOSTNAME, Ownership, Place, ServingListener, TenantRoute},
    },
};

impl State<'_> {
    /// A tenant gets no hostname that another namespace routed first. Under an entry with no
    /// hostname, nor one below a wildcard that another namespace routes.
    pub(super) fn check_not_routed(&self, claim: &Claim) -> Result<(), Refusal> {
        if !claim.by.foreign || !self.routes_matter(claim, Some(claim))? {
            return Ok(());
        }
        let taken = |route: &TenantRoute, hostname: &str| {
            Err(Refusal::TakenByRoute {
                route: Box::new(route.route.typed_id()),
                hostname: hostname.into(),
            })
        };
        let is_own = |route: &TenantRoute| route.namespace == claim.by.namespace();
        for (hostname, listener) in self.affected(claim, Some(claim)) {
            let routes = self.attached(hostname.as_str(), listener);
            let created = |route: &TenantRoute| route.route.metadata.creation_timestamp.clone();
            let own_since = routes.clone().find(|it| is_own(it)).map(created);
            // A Service's route never follows its hostname onto another tenant's listener.
            let goes_first = |it: &&TenantRoute| {
                it.is_generated || own_since.as_ref().is_none_or(|own| created(it) < *own)
            };
            if let Some(route) = routes.filter(|it| !is_own(it)).find(goes_first) {
                return taken(route, hostname.as_str());
            }
        }
        let listener = self.serving(claim.hostname, Some(claim));
        let exposed = listener.filter(|it| {
            self.consent(claim) == Consent::FirstCome && it.namespace != claim.by.namespace()
        });
        let Some(listener) = exposed else { return Ok(()) };
        claim.hostname.wildcards_above().try_for_each(|wildcard| {
            self.attached(&wildcard, listener)
                .find(|it| !is_own(it))
                .map_or(Ok(()), |it| taken(it, &wildcard))
        })
    }

    /// Each route that gets traffic now must attach to the listener `to`, which would get it next.
    pub(super) fn check_routes_follow(
        &self,
        claim: &Claim,
        to: &ServingListener,
    ) -> Result<(), Refusal> {
        if !self.changes_listener(claim, to) || !self.routes_matter(claim, None)? {
            return Ok(());
        }
        let is_own = |route: &TenantRoute| route.namespace == claim.by.namespace();
        let may_detach = |route: &TenantRoute| {
            claim.gives_up(route)
                || (claim.is_new()
                    && is_own(route)
                    && route.is_generated
                    && route.pinned_to().is_none())
        };
        let check = |route: &TenantRoute| match self.table.takes(to, route) {
            Err(cause) if !may_detach(route) => {
                Err(Refusal::RouteWouldDetach(Box::new(Detachment {
                    route: route.route.typed_id(),
                    listener: to.section(&self.inputs.gateway.id).id(),
                    port: to.listener.binding().port,
                    cause,
                    is_generated: route.is_generated,
                })))
            }
            _ => Ok(()),
        };
        self.routes_taken(claim, to).try_for_each(check)?;
        self.check_covers_routes(claim)?;
        // A route with a wildcard or with no hostname holds nothing, but a namespace's own may be
        // all that serves the hostname on the listener that it is leaving.
        let leaving = self.serving(claim.hostname, None).filter(|_| !claim.is_new());
        let Some(leaving) = leaving else { return Ok(()) };
        (claim.hostname.wildcards_above().chain([ANY_HOSTNAME.into()])).try_for_each(|pattern| {
            self.attached(&pattern, leaving)
                .filter(|it| is_own(it) && !it.is_generated)
                .try_for_each(check)
        })
    }

    /// A wildcard's listener also gets the names that are too far below it for its certificate. A
    /// listener that someone wrote by hand may have a certificate for those.
    fn check_covers_routes(&self, claim: &Claim) -> Result<(), Refusal> {
        for (hostname, listener) in self.affected(claim, None) {
            if listener.place.is_manual()
                && !hostname.is_covered_by(claim.hostname)
                && let Some(route) =
                    self.attached(hostname.as_str(), listener).find(|it| !claim.gives_up(it))
            {
                let route = Box::new(route.route.typed_id());
                return Err(Refusal::RouteNotCovered { route, hostname });
            }
        }
        Ok(())
    }

    /// The routes that get requests on another listener now, which the listener `to` would get instead.
    pub(super) fn routes_taken<'s>(
        &'s self,
        claim: &'s Claim,
        to: &ServingListener,
    ) -> impl Iterator<Item = &'s TenantRoute<'s>> {
        let affected = self.changes_listener(claim, to).then(|| self.affected(claim, None));
        (affected.into_iter().flatten())
            .flat_map(|(hostname, listener)| self.attached(hostname.as_str(), listener))
    }

    /// Whether the claim's hostname has a listener, and would go to `to` instead.
    fn changes_listener(&self, claim: &Claim, to: &ServingListener) -> bool {
        let is_shadowed = to.place == Place::Shared
            && self
                .serving(claim.hostname, Some(claim))
                .is_some_and(|it| it.listener.hostname().is_some());
        !is_shadowed
            && self.serving(claim.hostname, None).is_some_and(|it| !it.is_same_listener(to))
    }

    /// Whether HTTPS is served for the claim's hostname at all, so that a route could lose traffic.
    ///
    /// # Errors
    /// If so, and the routes are not known.
    fn routes_matter(&self, claim: &Claim, without: Option<&Claim>) -> Result<bool, Refusal> {
        if self.https_listener(claim.hostname, without).is_none() {
            return Ok(false);
        }
        self.needs.update(|needs| Needs { routes: true, ..needs });
        matches!(self.inputs.routes, Routes::Listed(..))
            .then_some(true)
            .ok_or(Refusal::RoutesUnknown)
    }

    fn https_listener(
        &self,
        hostname: &Hostname,
        without: Option<&Claim>,
    ) -> Option<&ServingListener> {
        self.serving(hostname, without).filter(|it| {
            it.listener.binding().protocol == "HTTPS" && self.table.can_serve(it, hostname)
        })
    }

    /// The routed hostnames that the claim covers and nothing more specific serves, each with its listener.
    fn affected<'s>(
        &'s self,
        claim: &'s Claim,
        without: Option<&'s Claim>,
    ) -> impl Iterator<Item = (Hostname, &'s ServingListener)> {
        let own = claim.hostname.as_str();
        self.table.at_or_below(claim.hostname).filter_map(move |hostname| {
            self.table.routes(hostname.as_str()).first()?;
            let listener = self.https_listener(&hostname, without)?;
            let has_own_place = hostname.patterns().take_while(|it| it != own).any(|closer| {
                listener.listener.hostname() == Some(&closer)
                    || (listener.place == Place::Shared && self.table.is_in_shared_secret(&closer))
            });
            (!has_own_place).then_some((hostname, listener))
        })
    }

    fn attached<'s>(
        &'s self,
        pattern: &str,
        listener: &'s ServingListener,
    ) -> impl Iterator<Item = &'s TenantRoute<'s>> + Clone + use<'s> {
        let table: &Ownership = &self.table;
        table.routes(pattern).iter().filter(move |route| table.takes(listener, route).is_ok())
    }
}
