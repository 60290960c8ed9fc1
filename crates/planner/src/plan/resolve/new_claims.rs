//! The tests that a claim must pass to get a listener.

use super::{placement::Placement, state::State};
use crate::{
    config::{Consent, Layout, TlsHandling},
    diagnostic::Refusal,
    k8s::{Binding, Conflict, Listener, ObjectName},
    plan::{
        claims::Claim,
        ownership::{Place, ServingListener},
    },
};

impl State<'_> {
    /// The placement of a claim that has none. The order of the tests decides which refusal it gets.
    pub(super) fn admit(&self, claim: &Claim) -> Result<Placement, Refusal> {
        let layout = claim.by.layout;
        if self.inputs.options.profile.tls == TlsHandling::EndsAtEdge {
            return Err(Refusal::TlsEndsAtEdge);
        }
        self.check_consent(claim)?;
        self.check_manual_listeners(claim, layout)?;
        self.check_unclaimed(claim)?;
        self.check_tls_overlap(claim)?;
        // A Secret that replaces another in the shared listener was served beside those wildcards.
        let is_replacement = claim.may_succeed_shared && layout == Layout::Shared;
        self.check_wildcards(claim, |it| !(is_replacement && it.place == Place::Shared))?;
        if layout == Layout::ListenerSet && !self.inputs.sets.admit(claim.by.namespace()) {
            return Err(Refusal::SetsNotAllowed);
        }
        check_rival_set(claim)?;
        if claim.is_new() && claim.by.waiting {
            return Err(Refusal::NotIssued);
        }
        self.check_room(claim, false)?;
        self.check_namespace_limit(claim)?;
        let placement = self.proposal(claim);
        self.check_takes_nothing(claim, &placement.owner)?;
        self.check_works_at_once(claim, &placement.owner)?;
        self.check_succeeds(claim, &placement.owner)?;
        Ok(placement)
    }

    /// A listener that takes a route's traffic must work from its first moment, whatever
    /// `waitForIssuance` is. A Certificate with no status, such as a manifest, is not held back.
    fn check_works_at_once(&self, claim: &Claim, to: &ServingListener) -> Result<(), Refusal> {
        if !claim.by.certificate.has_status || self.routes_taken(claim, to).next().is_none() {
            return Ok(());
        }
        if claim.by.is_unready() {
            return Err(Refusal::NotIssued);
        }
        self.check_service_routes_name(claim, to)?;
        if to.place.set().is_none() { self.check_granted(claim) } else { Ok(()) }
    }

    /// Only those tests of [`Self::admit`] which say that the hostname is not its namespace's to have.
    pub(super) fn check_entitled(&self, claim: &Claim) -> Result<(), Refusal> {
        self.check_consent(claim)?;
        if let Err(taken @ Refusal::TakenByListener(_)) =
            self.check_manual_listeners(claim, Layout::PerHostname)
        {
            return Err(taken);
        }
        let claimant = self.table.claimant(claim.hostname.as_str());
        if claimant.is_some_and(|(_, owner)| owner.namespace == claim.by.namespace()) {
            return Ok(());
        }
        self.check_unclaimed(claim)?;
        self.check_wildcards(claim, |_| true)?;
        check_rival_set(claim)?;
        self.check_not_routed(claim)
    }

    /// The manual listener that serves the claim's hostname with its own Secret, if there is one.
    pub(super) fn satisfied_by(&self, claim: &Claim) -> Option<&ServingListener> {
        let home = self.inputs.gateway.namespace();
        self.serving(claim.hostname, None).filter(|ServingListener { place, listener, .. }| {
            *place == Place::Manual
                && listener.binding().protocol == "HTTPS"
                && listener.secrets(home).any(|secret| secret == *claim.by.secret)
                && self.on_manual_listener(claim).is_none()
        })
    }

    /// The Certificate for which a manual listener serves the claim's hostname.
    fn on_manual_listener(&self, claim: &Claim) -> Option<&ObjectName> {
        let mut owners = self.table.secrets(claim.hostname.as_str()).iter();
        owners.find(|it| it.place == Place::Manual)?.certificate.as_ref()
    }

    pub(super) fn check_consent(&self, claim: &Claim) -> Result<(), Refusal> {
        match self.consent(claim) {
            Consent::Withheld if !self.is_adopted(claim) => Err(Refusal::NamespaceNotAllowed),
            Consent::NotSelected => {
                Err(Refusal::NamespaceNotSelected(self.inputs.options.selector_text()))
            }
            Consent::OtherHostnames => Err(Refusal::HostnameNotAllowed),
            _ => Ok(()),
        }
    }

    pub(super) fn check_manual_listeners(
        &self,
        claim: &Claim,
        layout: Layout,
    ) -> Result<(), Refusal> {
        let binding = Binding::https(self.inputs.options.port, claim.hostname);
        self.check_binding(binding)?;
        let catch_all = self.inputs.gateway.manual_conflict(Binding { hostname: None, ..binding });
        match catch_all.filter(|_| layout == Layout::Shared) {
            Some((_, manual)) => {
                Err(Refusal::CatchAll { listener: manual.name().into(), port: binding.port })
            }
            None => Ok(()),
        }
    }

    pub(super) fn check_binding(&self, binding: Binding) -> Result<(), Refusal> {
        match self.inputs.gateway.manual_conflict(binding) {
            Some((Conflict::Port, manual)) => {
                Err(Refusal::PortConflict { listener: manual.name().into(), port: binding.port })
            }
            Some((Conflict::Hostname, manual)) => {
                Err(Refusal::TakenByListener(manual.name().into()))
            }
            None => Ok(()),
        }
    }

    pub(super) fn check_unclaimed(&self, claim: &Claim) -> Result<(), Refusal> {
        let Some((winner, owner)) = self.table.claimant(claim.hostname.as_str()) else {
            return Ok(());
        };
        if let Some(&secret) = self.stand_ins.get(&(claim.hostname, winner)) {
            return Err(Refusal::InGracePeriod(secret.clone()));
        }
        let is_tenants = owner.namespace != self.inputs.gateway.namespace();
        Err(match owner.place.set() {
            Some(set) if is_tenants && (!claim.by.foreign || claim.on_gateway.is_some()) => {
                Refusal::ServedInSet(set.clone())
            }
            _ => Refusal::TakenByCertificate(winner.clone()),
        })
    }

    /// Traffic goes to the most specific listener, so a hostname under someone else's wildcard would
    /// take some of theirs. Only an entry with a hostname allows that. `counts` picks the wildcards.
    pub(super) fn check_wildcards(
        &self,
        claim: &Claim,
        counts: impl Fn(&ServingListener) -> bool,
    ) -> Result<(), Refusal> {
        if self.consent(claim) != Consent::FirstCome {
            return Ok(());
        }
        let is_of_another = |wildcard: &String| {
            let owner = self.table.claimant(wildcard).map(|(_, owner)| owner);
            let owner = owner.or_else(|| self.stored.first_set(wildcard));
            owner.is_some_and(|it| it.namespace != claim.by.namespace() && counts(it))
        };
        let manual = self.inputs.gateway.manual_above(self.inputs.options.port, claim.hostname);
        let manual = manual.and_then(Listener::hostname).map(String::from);
        let wildcard = manual.or_else(|| claim.hostname.wildcards_above().find(is_of_another));
        wildcard.map_or(Ok(()), |it| Err(Refusal::UnderWildcard(it)))
    }

    /// Whether its layout has room for it. A claim that `frees_a_slot` gives up a listener for this.
    pub(super) fn check_room(&self, claim: &Claim, frees_a_slot: bool) -> Result<(), Refusal> {
        let shared = &self.allocations.shared;
        let needs_slot = match claim.by.layout {
            Layout::Shared if shared.contains_key(claim.by.secret) => false,
            Layout::Shared => {
                self.check_room_for_secret(claim)?;
                shared.is_empty()
            }
            Layout::PerHostname => true,
            Layout::ListenerSet => false,
        };
        let is_full = needs_slot && !frees_a_slot && self.allocations.free_slots() == 0;
        if is_full { Err(Refusal::GatewayFull) } else { Ok(()) }
    }

    fn check_namespace_limit(&self, claim: &Claim) -> Result<(), Refusal> {
        let limit = self.inputs.options.max_listeners_per_namespace;
        let is_counted = claim.by.layout == Layout::Shared
            && self.allocations.shared.contains_key(claim.by.secret);
        let grows = claim.by.foreign && claim.is_new() && !is_counted;
        if grows && self.allocations.used_by(claim.by.namespace()) >= limit {
            return Err(Refusal::NamespaceFull { limit });
        }
        Ok(())
    }

    /// Serving the claim at `to` must cost no other Certificate a hostname, and no route its traffic.
    pub(super) fn check_takes_nothing(
        &self,
        claim: &Claim,
        to: &ServingListener,
    ) -> Result<(), Refusal> {
        self.check_not_retained(claim)?;
        if to.place != Place::Shared {
            if let Some(holder) = self.on_manual_listener(claim) {
                return Err(Refusal::TakenByCertificate(holder.clone()));
            }
            self.check_shadows_nothing(claim, to)?;
        }
        self.check_not_routed(claim)?;
        self.check_routes_follow(claim, to)
    }

    /// A wildcard's listener is more specific than the shared listener, or than a wider manual one.
    /// And a ListenerSet is written before the Gateway, whose new listeners protect no name from it.
    fn check_shadows_nothing(&self, claim: &Claim, to: &ServingListener) -> Result<(), Refusal> {
        for hostname in self.table.at_or_below(claim.hostname).skip(1) {
            let Some(serving) = self.serving(&hostname, None) else { continue };
            let is_wider =
                serving.listener.hostname().is_none_or(|own| claim.hostname.falls_under(own));
            let shadowed = if is_wider {
                self.table.secrets(hostname.as_str()).first()
            } else {
                Some(serving)
                    .filter(|it| to.place.set().is_some() && self.stored.lacks_listener(it))
            };
            if let Some(certificate) = shadowed.and_then(|it| it.certificate.clone()) {
                return Err(Refusal::WouldShadow {
                    hostname: hostname.as_str().into(),
                    certificate,
                });
            }
        }
        Ok(())
    }
}

fn check_rival_set(claim: &Claim) -> Result<(), Refusal> {
    claim.rival_set().map_or(Ok(()), |set| Err(Refusal::TakenBySet(set.clone())))
}
