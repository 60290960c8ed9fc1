//! Turns Certificates into claims, in the order in which they are heard.

use std::collections::BTreeSet;

use crate::{
    annotation::{ALLOWED_ROUTES, GATEWAY_NAME, GATEWAY_NAMESPACE},
    certificate::Certificate,
    finding::{Caveat, Finding, Flaw, Refusal},
    gateway::Gateway,
    history::{History, Holding},
    hostname::Hostname,
    name::ObjectName,
    options::{AllowedRoutes, Options},
};

/// A Certificate that names the Gateway and can be read.
pub(crate) struct Claimant<'a> {
    pub certificate: &'a Certificate,
    pub secret: &'a ObjectName,
    pub foreign: bool,
    /// It is not issued, and the options say to wait for that.
    pub waiting: bool,
    pub routes: Routes,
    hostnames: Vec<Hostname>,
}

/// What a Certificate says about routes.
pub(crate) enum Routes {
    Unstated,
    Stated(AllowedRoutes),
    /// Any guess could open a listener or close it, so its listeners stay as they are.
    Unreadable,
}

/// One Certificate's wish for one hostname.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub by: &'a Claimant<'a>,
    pub hostname: &'a Hostname,
    /// Set if the claimant's namespace holds the hostname.
    pub held: Option<&'a Holding<'a>>,
}

/// Those of `certificates` that can be read, in the same order.
pub(crate) fn claimants<'a>(
    certificates: &'a [Certificate],
    gateway: &Gateway,
    options: &Options,
    findings: &mut Vec<Finding>,
) -> Vec<Claimant<'a>> {
    let claimant = |certificate: &'a Certificate| {
        let mut report =
            |flaw| findings.push(Finding::Flawed { certificate: certificate.id.clone(), flaw });
        let request = certificate.request.as_ref().map_err(|flaw| report(flaw.clone())).ok()?;
        Some(Claimant {
            certificate,
            secret: &request.secret,
            foreign: certificate.id.namespace() != gateway.namespace(),
            waiting: options.wait_for_issuance && !certificate.issued,
            routes: routes(certificate, &mut report),
            hostnames: hostnames(&request.dns_names, &mut report),
        })
    };
    certificates.iter().filter_map(claimant).collect()
}

/// Reads the one option that a Certificate may set.
fn routes(certificate: &Certificate, report: &mut impl FnMut(Flaw)) -> Routes {
    let mut routes = Routes::Unstated;
    for (name, text) in certificate.annotations.all_ours() {
        match name {
            GATEWAY_NAME | GATEWAY_NAMESPACE => {}
            ALLOWED_ROUTES => match AllowedRoutes::parse(&text.into()) {
                Ok(allowed) => routes = Routes::Stated(allowed),
                Err(bad) => {
                    report(Flaw::BadRoutes(bad));
                    routes = Routes::Unreadable;
                }
            },
            _ => report(Flaw::UnknownAnnotation(name.to_owned())),
        }
    }
    routes
}

/// The usable `dnsNames`, in their order, each once.
fn hostnames(dns_names: &[String], report: &mut impl FnMut(Flaw)) -> Vec<Hostname> {
    let mut hostnames = Vec::new();
    let (mut good, mut bad) = (BTreeSet::new(), BTreeSet::new());
    for text in dns_names {
        match text.parse::<Hostname>() {
            Ok(hostname) if good.insert(hostname.clone()) => hostnames.push(hostname),
            Err(fault) if bad.insert(text) => report(Flaw::BadHostname(text.clone(), fault)),
            _ => {}
        }
    }
    hostnames
}

/// Every claim of `claimants`, the strongest first.
pub(crate) fn in_order<'a>(claimants: &'a [Claimant], history: &'a History) -> Vec<Claim<'a>> {
    let mut claims: Vec<_> = claimants
        .iter()
        .flat_map(|by| by.hostnames.iter().map(move |hostname| (by, hostname)))
        .map(|(by, hostname)| Claim {
            by,
            hostname,
            held: history.held_by(by.namespace(), hostname),
        })
        .filter(|claim| claim.held.is_some() || !matches!(claim.by.routes, Routes::Unreadable))
        .collect();
    // The sort is stable, so ties stay in order of `namespace/name` and then of `dnsNames`.
    claims.sort_by_key(|&Claim { by, held, .. }| {
        let on_its_secret = held.is_some_and(|holding| holding.secret == *by.secret);
        let created = by.certificate.created.as_deref();
        // `false` sorts first. A Certificate with no timestamp is not stored yet: the youngest.
        (held.is_none(), !on_its_secret, by.foreign, by.waiting, created.is_none(), created)
    });
    claims
}

impl Claimant<'_> {
    pub fn namespace(&self) -> &str {
        self.certificate.id.namespace()
    }
}

impl Claim<'_> {
    pub fn refused(&self, refusal: Refusal) -> Finding {
        let certificate = self.by.certificate.id.clone();
        Finding::Refused { certificate, hostname: self.hostname.clone(), refusal }
    }

    pub fn served(&self, caveat: Caveat) -> Finding {
        let certificate = self.by.certificate.id.clone();
        Finding::Served { certificate, hostname: self.hostname.clone(), caveat }
    }
}
