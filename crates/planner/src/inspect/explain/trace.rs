//! Finds the listener and the claim that decide one hostname on one Gateway.

use super::{
    context::Context,
    explanation::Explanation,
    kubectl::{GATEWAY, Kubectl},
    link::{Link, LinkState, Step},
    path::Path,
};
use crate::{
    diagnostic::{CertificateError, Finding},
    inspect::preview::{Preview, WriteOutcome},
    k8s::{Certificate, Hostname, ObjectName, Section},
    plan::{Accepted, Ownership, Retained},
};

pub(super) struct Trace<'a> {
    context: &'a Context<'a>,
    preview: &'a Preview<'a>,
    hostname: &'a Hostname,
    /// Some Certificate asks this Gateway for the hostname.
    asked: bool,
    /// A Certificate that has the hostname, and asks no Gateway for it.
    silent: Option<&'a Certificate>,
    /// Why each that asks for it here and does not get it loses, the strongest first.
    losses: Vec<&'a Finding>,
    stored: Option<Section<'a>>,
    planned: Option<Section<'a>>,
}

impl<'a> Trace<'a> {
    /// `listing` are the Certificates that list the hostname.
    pub fn new(
        context: &'a Context<'a>,
        preview: &'a Preview<'a>,
        hostname: &'a Hostname,
        listing: &[&'a Certificate],
    ) -> Self {
        let winner = preview.accepted.iter().find(|claim| claim.hostname == *hostname);
        let is_loss = |finding: &&Finding| match finding {
            Finding::Refused { hostname: refused, .. } => refused == hostname,
            Finding::CertificateError { error: CertificateError::BadHostname(..), .. } => false,
            Finding::CertificateError { certificate, .. } => {
                finding.is_refusal()
                    && listing.iter().any(|it| it.id == *certificate)
                    && winner.is_none_or(|winner| winner.certificate != *certificate)
            }
            _ => false,
        };
        // Between ports, we take a managed listener's.
        let serving = |table: &'a Ownership| {
            let owner = table.most_specific(
                hostname,
                |it| it.listener.binding().speaks_tls(),
                |it| it.listener.is_managed(),
            )?;
            Some(owner.section(&preview.id))
        };
        let [stored, planned] =
            context.tables.get(&preview.id).map_or([None; 2], |it| it.each_ref().map(serving));
        Self {
            context,
            preview,
            hostname,
            asked: listing.iter().any(|it| it.gateways().contains(&preview.id)),
            silent: listing.iter().copied().find(|it| it.gateways().is_empty()),
            losses: preview.findings.iter().filter(is_loss).collect(),
            stored,
            planned,
        }
    }

    /// Whether the hostname is claimed here, or a listener has it by name or by wildcard.
    pub fn is_concerned(&self) -> bool {
        self.asked || self.stored.into_iter().chain(self.planned).any(|it| self.is_by_name(it))
    }

    /// Whether `section` has the hostname other than as a catch-all.
    fn is_by_name(&self, section: Section) -> bool {
        section.listener.hostname().is_some() || self.claim(section).is_some()
    }

    pub fn has_listener(&self) -> bool {
        self.planned.is_some()
    }

    /// Follows the claim of `certificate`, or else whichever gets the hostname.
    pub fn follow(&self, certificate: Option<&ObjectName>) -> Explanation {
        let mut rivals = self.losses.clone();
        let is_kept = |section| self.is_backed(section) || self.retained(section).is_some();
        let is_taken = self.planned.is_some_and(|it| self.is_by_name(it) && is_kept(it));
        let lost = rivals.iter().position(|loss| match certificate {
            Some(_) => loss.certificate() == certificate,
            None => !is_taken,
        });
        let links = match lost {
            Some(index) => vec![self.context.refused(self.preview, rivals.remove(index))],
            None => self.links(),
        };
        let secret = |stored: Section| match self.claim(stored) {
            Some(claim) if stored.listener.is_shared() => Some(claim.secret.clone()),
            _ => stored.secret().filter(|_| !stored.listener.is_shared()),
        };
        let expiry = self.planned.filter(|_| lost.is_none()).and_then(|planned| {
            let claimant = self.claim(planned).map(|it| &it.certificate);
            self.context.expiry(claimant, secret(planned).as_ref())
        });
        Explanation {
            warnings: Vec::from_iter(expiry),
            is_partial: false,
            hostname: Some(self.hostname.clone()),
            gateway: Some(self.preview.id.clone()),
            server: self.stored.map(|stored| (stored.listener.name().into(), secret(stored))),
            rivals: rivals.into_iter().cloned().collect(),
            links,
        }
    }

    /// The shared listener has many claims, of which the data plane picks the closest.
    fn claim(&self, section: Section) -> Option<&'a Accepted> {
        let has = |claim: &&Accepted| {
            let own = claim.place.section(&self.preview.id, &claim.listener);
            (own.kind, own.parent, own.listener.name())
                == (section.kind, section.parent, section.listener.name())
        };
        let closeness = |claim: &&Accepted| self.hostname.specificity_of(claim.hostname.as_str());
        self.preview
            .accepted
            .iter()
            .filter(has)
            .filter(|it| closeness(it).is_some())
            .max_by_key(closeness)
    }

    /// Whether a claim backs the listener. A Gateway's only listener stays even when none does.
    fn is_backed(&self, section: Section) -> bool {
        !section.listener.is_managed() || self.claim(section).is_some()
    }

    /// What `section` keeps for a grace period, and may serve the hostname with.
    fn retained(&self, section: Section) -> Option<&'a Retained> {
        self.preview.retained.iter().find(|it| {
            it.is_in_grace && it.place.section(&self.preview.id, &it.listener).id() == section.id()
        })
    }

    fn links(&self) -> Vec<Link> {
        let Self { context, preview, hostname, .. } = *self;
        if let Some(link) = obstacle(preview) {
            return vec![link];
        }
        // A catch-all must not hide that the hostname is about to lose its own listener.
        let is_going = self.stored.is_some_and(|stored| stored.listener.hostname().is_some());
        let section = self.planned.filter(|&planned| self.is_by_name(planned) || !is_going);
        let Some(section) = section.filter(|&section| self.is_backed(section)) else {
            let retained = section.and_then(|it| self.retained(it));
            let secret = retained.map(|it| &it.secret);
            let link = match self.silent {
                Some(certificate) => context.unannotated(certificate, Some(&preview.id)),
                None => context.unclaimed(hostname, Some(&preview.id), secret),
            };
            return vec![context.with_grace(link, retained)];
        };

        let path = Path { context, preview, hostname, section, claim: self.claim(section) };
        let steps = [
            Path::certificate,
            Path::issuance,
            Path::grant,
            Path::listener,
            Path::status,
            Path::routes,
        ];
        let mut links: Vec<_> = steps.into_iter().filter_map(|step| step(path)).collect();
        let unbroken = links.iter().take_while(|link| link.state != LinkState::Broken).count();
        links.truncate(unbroken + 1);
        links
    }
}

/// Why no claim on the Gateway is evaluated at all.
pub(super) fn obstacle(preview: &Preview) -> Option<Link> {
    let on_gateway = |verb| Kubectl::on(verb, GATEWAY, &preview.id);
    if let WriteOutcome::Rejected(rejection) = &preview.outcome {
        let sentence = format!("Each write of the Gateway is rejected: {rejection}");
        return Some(Step::Listener.broken(sentence, on_gateway("edit")));
    }
    let is_going = preview.gateway.as_ref()?.terminating;
    is_going.then(|| Step::Listener.broken("The Gateway is being deleted.", on_gateway("describe")))
}
