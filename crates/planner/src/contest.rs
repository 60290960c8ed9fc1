//! Hears the claims in order, and gives each one a listener or a refusal.
//!
//! Held claims come first, and a refusal depends only on what was awarded before it. So nothing new
//! can evict a served hostname or take its name, and a second contest over the result of the first
//! awards the same.

use crate::{
    annotation::ALLOWED_NAMESPACES,
    claim::{Claim, Routes},
    finding::{Caveat, Finding, Refusal},
    gateway::Gateway,
    hostname::Hostname,
    listener::{Binding, Conflict, Listener, MAX_LISTENERS},
    name::ObjectName,
    naming,
    options::{AllowedRoutes, Consent, Options},
};

pub(crate) struct Contest<'a> {
    gateway: &'a Gateway,
    options: &'a Options,
    /// Nobody has said who may add hostnames, so a foreign listener is taken for one that
    /// gateway-cert-operator left, and kept.
    adopting: bool,
    room: usize,
    awards: Vec<Award<'a>>,
}

/// A claim that won, with its listener and the Secret that the listener serves.
pub(crate) struct Award<'a> {
    pub claim: Claim<'a>,
    pub listener: Listener,
    pub secret: &'a ObjectName,
    /// It has no consent, and keeps its listener only because that was there first.
    pub adopted: bool,
}

/// What a plan keeps of an [`Award`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Accepted {
    pub certificate: ObjectName,
    pub hostname: Hostname,
    pub listener: Listener,
    pub secret: ObjectName,
    pub adopted: bool,
}

impl Award<'_> {
    pub fn accepted(&self) -> Accepted {
        Accepted {
            certificate: self.claim.by.certificate.id.clone(),
            hostname: self.claim.hostname.clone(),
            listener: self.listener.clone(),
            secret: self.secret.clone(),
            adopted: self.adopted,
        }
    }
}

impl<'a> Contest<'a> {
    pub fn new(gateway: &'a Gateway, before: &Gateway, options: &'a Options) -> Self {
        // Taking the annotation away is a word on the matter too: it withdraws consent.
        let was_stated = before.annotations.ours(ALLOWED_NAMESPACES).is_some();
        Self {
            gateway,
            options,
            adopting: options.allowed_namespaces.is_none() && !was_stated,
            room: MAX_LISTENERS.saturating_sub(gateway.manual().count()),
            awards: Vec::new(),
        }
    }

    /// A held claim never loses for want of room: it is for the caller to reject such a write.
    pub fn run(mut self, claims: Vec<Claim<'a>>, findings: &mut Vec<Finding>) -> Vec<Award<'a>> {
        for claim in claims {
            match self.hear(claim) {
                Ok((award, caveat)) => {
                    findings.extend(caveat.map(|caveat| claim.served(caveat)));
                    self.awards.push(award);
                }
                Err(refusal) => findings.push(claim.refused(refusal)),
            }
        }
        self.awards
    }

    fn hear(&self, claim: Claim<'a>) -> Result<(Award<'a>, Option<Caveat>), Refusal> {
        let consent = self.consent(&claim);
        let adopted = consent == Consent::Withheld && self.adopting && claim.held.is_some();
        match consent {
            Consent::Withheld if !adopted => return Err(Refusal::NamespaceNotAllowed),
            Consent::OtherHostnames => return Err(Refusal::HostnameNotAllowed),
            _ => {}
        }
        let wanted = Binding::https(self.options.port, claim.hostname);

        match claim.held {
            // Without consent, or with an option that cannot be read, nothing may change.
            Some(held) if adopted || matches!(claim.by.routes, Routes::Unreadable) => {
                self.check_free(held.listener.binding())?;
                let listener = held.listener.clone();
                let award = Award { claim, listener, secret: &held.secret, adopted };
                Ok((award, adopted.then_some(Caveat::Adopted)))
            }
            Some(held) => {
                self.check_free(wanted)?;
                let waiting = claim.by.waiting;
                let secret = if waiting { &held.secret } else { claim.by.secret };
                let caveat = waiting.then(|| Caveat::NotIssued { secret: secret.clone() });
                Ok((self.award(claim, held.listener.name(), secret), caveat))
            }
            None => {
                self.check_free(wanted)?;
                if consent == Consent::FirstCome {
                    self.check_wildcards(&claim)?;
                }
                if claim.by.waiting {
                    return Err(Refusal::NotIssued);
                }
                self.check_limits(&claim)?;
                Ok((self.award(claim, &self.new_name(&claim), claim.by.secret), None))
            }
        }
    }

    fn consent(&self, claim: &Claim) -> Consent {
        match &self.options.allowed_namespaces {
            _ if !claim.by.foreign => Consent::Granted,
            Some(allowed) => allowed.consent(claim.by.namespace(), claim.hostname),
            None => Consent::Withheld,
        }
    }

    fn check_free(&self, binding: Binding) -> Result<(), Refusal> {
        if let Some((conflict, manual)) = self.gateway.manual_conflict(binding) {
            let listener = manual.name().to_owned();
            return Err(match conflict {
                Conflict::Port => Refusal::PortConflict { listener, port: binding.port },
                Conflict::Hostname => Refusal::TakenByListener(listener),
            });
        }
        match self.awards.iter().find(|award| award.listener.hostname() == binding.hostname) {
            Some(award) => Err(Refusal::TakenByCertificate(award.claim.by.certificate.id.clone())),
            None => Ok(()),
        }
    }

    /// Traffic goes to the most specific listener, so a hostname under someone else's wildcard
    /// would take some of theirs.
    fn check_wildcards(&self, claim: &Claim) -> Result<(), Refusal> {
        let manual = self.gateway.manual_above(self.options.port, claim.hostname);
        let of_others = (self.awards.iter().map(|award| &award.claim))
            .filter(|other| other.by.namespace() != claim.by.namespace())
            .map(|other| other.hostname.as_str());
        let mut hostnames = manual.and_then(Listener::hostname).into_iter().chain(of_others);
        match hostnames.find(|above| claim.hostname.falls_under(above)) {
            Some(wildcard) => Err(Refusal::UnderWildcard(wildcard.to_owned())),
            None => Ok(()),
        }
    }

    fn check_limits(&self, claim: &Claim) -> Result<(), Refusal> {
        if self.awards.len() >= self.room {
            return Err(Refusal::GatewayFull);
        }
        let limit = self.options.max_listeners_per_namespace;
        let own = self.awards.iter().filter(|a| a.claim.by.namespace() == claim.by.namespace());
        if claim.by.foreign && own.count() >= limit {
            return Err(Refusal::NamespaceFull { limit });
        }
        Ok(())
    }

    fn new_name(&self, claim: &Claim) -> String {
        let is_taken = |name: &str| self.awards.iter().any(|award| award.listener.name() == name);
        let max_length = self.options.max_name_length;
        naming::listener_name(&claim.by.certificate.id, claim.hostname, max_length, is_taken)
    }

    fn award(&self, claim: Claim<'a>, name: &str, secret: &'a ObjectName) -> Award<'a> {
        let home = self.gateway.namespace();
        let routes = match (&claim.by.routes, &self.options.allowed_routes) {
            (Routes::Stated(routes), _) | (_, Some(routes)) => routes,
            _ => &AllowedRoutes::between(home, claim.by.namespace()),
        };
        let port = self.options.port;
        let listener = Listener::https(name, claim.hostname, port, secret, home, routes);
        Award { claim, listener, secret, adopted: false }
    }
}
