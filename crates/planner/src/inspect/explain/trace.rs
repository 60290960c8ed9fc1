//! Finds the listener and the claim that decide one hostname on one Gateway.

use super::{
    context::{Context, GatewayContext},
    explanation::Explanation,
    kubectl::{GATEWAY, Kubectl},
    link::{Cause, Link, LinkState, Step},
    path::Path,
};
use crate::{
    diagnostic::{CertificateError, Finding, Reason},
    inspect::preview::{Preview, WriteOutcome},
    k8s::{Certificate, Hostname, Namespaces, ObjectName, Section},
    plan::{Accepted, Ownership, RefusedRequest, Retained, Routes, ServingListener, Traffic},
};

pub(super) struct Trace<'a> {
    context: &'a Context<'a>,
    preview: &'a Preview<'a>,
    hostname: &'a Hostname,
    /// Some Certificate asks this Gateway for the hostname.
    asked: bool,
    /// A route lists the hostname, and names this Gateway or one of its ListenerSets.
    is_routed: bool,
    /// A route or a Service asks for its Certificate, and gets none.
    refused_request: Option<&'a RefusedRequest>,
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
        let routes: Vec<_> = (context.all_routes())
            .filter(|route| {
                route.holds_hostnames() && !route.is_acme_challenge() && preview.is_named_by(route)
            })
            .filter(|route| route.spec.hostnames().any(|it| it == *hostname))
            .collect();
        // Between ports, we take a managed listener's, and then one that has a route.
        let no_routes = Routes::new(&preview.id, [], Namespaces::NONE);
        let serving = |table: &'a Ownership| {
            let is_routed = |listener: &ServingListener| {
                routes.iter().any(|it| {
                    it.attaches(listener.section(&preview.id), &context.namespaces).is_ok()
                })
            };
            let mut on_ports = Traffic::new(table, &no_routes).receivers(Some(hostname));
            on_ports.retain(|it| it.binding().speaks_tls());
            let best = on_ports.into_iter().min_by_key(|it| {
                (it.place.is_manual() || it.hostname().is_none(), !is_routed(it))
            })?;
            Some(
                table.matching(hostname).find(|it| it.is_same_listener(best))?.section(&preview.id),
            )
        };
        let GatewayContext { tables, refused, .. } = context.gateway(&preview.id);
        let [stored, planned] = tables.as_ref().map_or([None; 2], |it| it.each_ref().map(serving));
        Self {
            context,
            preview,
            hostname,
            asked: listing.iter().any(|it| it.gateways().contains(&preview.id)),
            is_routed: !routes.is_empty(),
            refused_request: refused.iter().find(|it| it.hostname == *hostname),
            silent: listing.iter().copied().find(|it| it.gateways().is_empty()),
            losses: preview.findings.iter().filter(is_loss).collect(),
            stored,
            planned,
        }
    }

    /// Whether a Certificate, a route or a listener of this Gateway spells the hostname out. A wildcard
    /// on a public Gateway does not make a private hostname public.
    pub fn is_meant(&self) -> bool {
        let is_named = |it: Section| it.listener.hostname() == Some(self.hostname.as_str());
        self.asked
            || (self.is_routed && self.planned.is_some())
            || self.refused_request.is_some()
            || self.stored.into_iter().chain(self.planned).any(is_named)
    }

    pub fn has_wildcard(&self) -> bool {
        self.stored.into_iter().chain(self.planned).any(|it| self.is_by_name(it))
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
        let mut links = match lost {
            Some(index) => vec![self.context.refused(self.preview, rivals.remove(index))],
            None => self.refused_request().map_or_else(|| self.links(), |link| vec![link]),
        };
        let judge =
            |link| self.context.judge(link, Some(self.hostname), certificate, Some(self.preview));
        links = links.into_iter().map(judge).collect();
        let unbroken = links.iter().take_while(|link| link.state != LinkState::Broken).count();
        links.truncate(unbroken + 1);
        let secret = |stored: Section| match self.claim(stored) {
            Some(claim) if stored.listener.is_shared() => Some(claim.secret.clone()),
            _ => stored.secret().filter(|_| !stored.listener.is_shared()),
        };
        let expiry = self.planned.filter(|_| lost.is_none()).and_then(|planned| {
            let claimant = self.claim(planned).map(|it| &it.certificate);
            self.context.expiry(claimant, secret(planned).as_ref())
        });
        let is_shown = lost.is_none() && self.refused_request().is_some();
        let requests = self.context.gateway(&self.preview.id).refused.iter();
        let also_requested = requests
            .filter(|it| it.hostname == *self.hostname)
            .skip(usize::from(is_shown))
            .map(|it| &it.finding);
        Explanation {
            warnings: expiry.into_iter().chain(self.missing_guards()).collect(),
            edge: self.context.edge(&self.preview.id, Some(self.hostname.clone())),
            is_partial: false,
            hostname: Some(self.hostname.clone()),
            gateway: Some(self.preview.id.clone()),
            server: self.stored.map(|stored| (stored.listener.name().into(), secret(stored))),
            rivals: rivals.into_iter().chain(also_requested).cloned().collect(),
            links,
        }
    }

    fn missing_guards(&self) -> impl Iterator<Item = String> {
        let is_missing = |finding: &&Finding| {
            finding.reason_code() == Reason::PolicyWouldDetach
                && !finding.is_refusal()
                && finding.hostname() == Some(self.hostname.as_str())
        };
        self.preview.findings.iter().filter(is_missing).map(ToString::to_string)
    }

    fn claim(&self, section: Section) -> Option<&'a Accepted> {
        self.preview.claim_on(section, self.hostname)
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

    /// The broken link of a request that is refused, unless another's claim has the hostname.
    fn refused_request(&self) -> Option<Link> {
        let RefusedRequest { requester: (kind, id), finding, .. } = self.refused_request?;
        let is_claimed = self.preview.accepted.iter().any(|claim| claim.hostname == *self.hostname);
        let describe = Kubectl::on("describe", &kind.name.to_lowercase(), id);
        (!is_claimed).then(|| {
            Step::Certificate.broken(finding.to_string(), describe).caused_by(Cause::Request)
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
        steps.into_iter().filter_map(|step| step(path)).collect()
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
