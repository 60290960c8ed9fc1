//! The tests that a claim must pass, in their order.

use std::collections::BTreeMap;

use super::{Award, Contest};
use crate::{
    claim::Claim,
    finding::{Caveat, Refusal},
    listener::{Binding, Conflict, Listener, MAX_LISTENERS, MAX_SECRETS},
    name::ObjectName,
    options::{Consent, Layout},
};

impl Contest<'_> {
    pub(super) fn hear(&self, wish: &Award) -> Result<(), Refusal> {
        let claim = &wish.claim;
        if claim.is_new() && !self.options.profile.terminates_tls {
            return Err(Refusal::TlsEndsAtEdge);
        }
        let consent = self.options.consent(self.gateway, claim.by.namespace(), claim.hostname);
        match consent {
            Consent::Withheld if !wish.adopted => return Err(Refusal::NamespaceNotAllowed),
            Consent::OtherHostnames => return Err(Refusal::HostnameNotAllowed),
            _ => {}
        }
        self.check_free(wish)?;
        if claim.held.is_none() && consent == Consent::FirstCome {
            self.check_wildcards(claim)?;
        }
        if claim.is_new() {
            if wish.layout == Layout::ListenerSet && !self.sets.admit(claim.by.namespace()) {
                return Err(Refusal::SetsNotAllowed);
            }
            if let Some(rival) = claim.rival {
                return Err(Refusal::TakenBySet(rival.id.clone()));
            }
            if claim.by.waiting {
                return Err(Refusal::NotIssued);
            }
        }
        self.check_limits(wish)
    }

    fn check_free(&self, wish: &Award) -> Result<(), Refusal> {
        let binding = match wish.holding() {
            Some(found) if wish.as_found && wish.layout != Layout::Shared => {
                found.listener.binding()
            }
            _ => Binding::https(self.options.port, wish.claim.hostname),
        };
        let port = binding.port;
        let conflict = |binding| {
            let (conflict, manual) = self.gateway.manual_conflict(binding)?;
            Some((conflict, manual.name().to_owned()))
        };
        let catch_all = || conflict(Binding { hostname: None, ..binding });
        match conflict(binding) {
            Some((Conflict::Port, listener)) => Err(Refusal::PortConflict { listener, port }),
            Some((Conflict::Hostname, listener)) => Err(Refusal::TakenByListener(listener)),
            None if wish.layout == Layout::Shared
                && let Some((_, listener)) = catch_all() =>
            {
                Err(Refusal::CatchAll { listener, port })
            }
            None => match self.ledger.winner(wish.claim.hostname.as_str()) {
                Some(winner) => Err(Refusal::TakenByCertificate(winner.by.certificate.id.clone())),
                None => Ok(()),
            },
        }
    }

    /// Traffic goes to the most specific listener, so a hostname under someone else's wildcard
    /// would take some of theirs.
    fn check_wildcards(&self, claim: &Claim) -> Result<(), Refusal> {
        // Which of two tenants' ListenerSets had its hostname first is unknown, so both keep it.
        let is_peer =
            |other: &Claim| claim.kept.is_some() && other.by.foreign && other.held.is_none();
        let is_of_another = |wildcard: &String| match self.ledger.winner(wildcard) {
            Some(other) => other.by.namespace() != claim.by.namespace() && !is_peer(other),
            None => (self.attached.holder(wildcard))
                .is_some_and(|set| claim.is_new() && set.id.namespace() != claim.by.namespace()),
        };
        self.wildcard_above(claim, is_of_another)
            .map_or(Ok(()), |it| Err(Refusal::UnderWildcard(it)))
    }

    /// What would take the hostname from a held claim once it has left the Gateway. `local` has the
    /// Certificates of the Gateway's namespace, by hostname.
    pub(super) fn threat(
        &self,
        claim: &Claim,
        local: &BTreeMap<&str, &ObjectName>,
    ) -> Option<Caveat> {
        let (own, hostname) = (claim.by.namespace(), claim.hostname);
        if let Some(&rival) = local.get(hostname.as_str()).filter(|_| claim.by.foreign) {
            return Some(Caveat::Wanted(rival.clone()));
        }
        let outranks = |wildcard: &String| {
            local.contains_key(wildcard.as_str())
                || self.history.holder(wildcard).is_some_and(|holder| holder != own)
        };
        let is_exposed = self.options.consent(self.gateway, own, hostname) == Consent::FirstCome;
        self.wildcard_above(claim, outranks).filter(|_| is_exposed).map(Caveat::UnderWildcard)
    }

    /// A manual one, or else the most specific that `counts`.
    fn wildcard_above(&self, claim: &Claim, counts: impl Fn(&String) -> bool) -> Option<String> {
        let manual = self.gateway.manual_above(self.options.port, claim.hostname);
        let manual = manual.and_then(Listener::hostname).map(String::from);
        manual.or_else(|| claim.hostname.wildcards_above().find(counts))
    }

    fn check_limits(&self, wish: &Award) -> Result<(), Refusal> {
        let (claim, shared) = (&wish.claim, &self.ledger.shared);
        let needs_slot = match wish.layout {
            Layout::Shared if shared.contains(wish.secret()) => return Ok(()),
            Layout::Shared if shared.len() >= MAX_SECRETS => return Err(Refusal::SecretsFull),
            _ if !claim.is_new() => return Ok(()),
            Layout::PerHostname => true,
            Layout::Shared => shared.is_empty(),
            Layout::ListenerSet => false,
        };
        if needs_slot && self.gateway.manual().count() + self.ledger.slots() >= MAX_LISTENERS {
            return Err(Refusal::GatewayFull);
        }
        let limit = self.options.max_listeners_per_namespace;
        if claim.by.foreign && self.ledger.share(claim.by.namespace()) >= limit {
            return Err(Refusal::NamespaceFull { limit });
        }
        Ok(())
    }
}
