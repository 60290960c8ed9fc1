//! Turns Certificates into claims, in the order in which they are heard.

use std::collections::BTreeSet;

use super::ownership::{Attached, History, Holding};
use crate::{
    config::{AllowedRoutes, Layout, Options},
    diagnostic::{CertificateError, ClaimWarning, Finding, Refusal},
    k8s::{
        ALLOWED_ROUTES, Certificate, GATEWAY_NAME, GATEWAY_NAMESPACE, Gateway, Hostname, LAYOUT,
        ListenerSet, ObjectName,
    },
};

/// A Certificate that names the Gateway and can be read.
pub(crate) struct Claimant<'a> {
    pub certificate: &'a Certificate,
    pub secret: &'a ObjectName,
    pub foreign: bool,
    /// It is not issued, and the options say to wait for that.
    pub waiting: bool,
    /// Its listeners stay as they are. It has too many names, or an option that cannot be read,
    /// where any guess could open a listener or close it.
    pub frozen: bool,
    pub routes: Option<AllowedRoutes>,
    pub layout: Layout,
    hostnames: Vec<Hostname>,
}

/// One Certificate's wish for one hostname.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub by: &'a Claimant<'a>,
    pub hostname: &'a Hostname,
    /// Set if the claimant's namespace holds the hostname on the Gateway.
    pub held: Option<&'a Holding<'a>>,
    /// Set if the hostname is in a ListenerSet of the claimant's, and is meant to stay there.
    pub kept: Option<(&'a ListenerSet, &'a Holding<'a>)>,
    /// Another ListenerSet that has the hostname, and stands in its way.
    pub rival: Option<&'a ListenerSet>,
}

/// Those of `certificates` that can claim anything, in the same order.
pub(crate) fn claimants<'a>(
    certificates: &'a [Certificate],
    gateway: &Gateway,
    options: &Options,
    history: &History,
    findings: &mut Vec<Finding>,
) -> Vec<Claimant<'a>> {
    let claimant = |certificate: &'a Certificate| {
        let mut report =
            |flaw| findings.push(Finding::Flawed { certificate: certificate.id.clone(), flaw });
        let request =
            certificate.request.as_ref().map_err(|flaw| report(flaw.clone().into())).ok()?;
        let mut claimant = Claimant {
            certificate,
            secret: &request.secret,
            foreign: certificate.id.namespace() != gateway.namespace(),
            waiting: options.wait_for_issuance && !certificate.issued,
            frozen: false,
            routes: None,
            layout: options.layout,
            hostnames: Vec::new(),
        };
        for (name, text) in certificate.annotations.all_ours() {
            claimant.set(name, text).unwrap_or_else(|flaw| {
                claimant.frozen |= !matches!(flaw, CertificateError::UnknownAnnotation(_));
                report(flaw);
            });
        }
        if !certificate.is_oversized() {
            let hostnames = hostnames(&request.dns_names, &mut report);
            return Some(Claimant { hostnames, ..claimant });
        }
        report(CertificateError::TooManyNames(request.dns_names.len()));
        // Its names are read only to find what it keeps, and anyone can name a Gateway.
        let namespace = claimant.namespace();
        let may_keep = !options.is_stranger(gateway, namespace) || history.has_holder(namespace);
        may_keep.then(|| Claimant {
            frozen: true,
            hostnames: hostnames(&request.dns_names, &mut drop),
            ..claimant
        })
    };
    certificates.iter().filter_map(claimant).collect()
}

/// The usable `dnsNames`, in their order, each once.
fn hostnames(dns_names: &[String], report: &mut impl FnMut(CertificateError)) -> Vec<Hostname> {
    let mut hostnames = Vec::new();
    let (mut good, mut bad) = (BTreeSet::new(), BTreeSet::new());
    for text in dns_names {
        match text.parse::<Hostname>() {
            Ok(hostname) if good.insert(hostname.clone()) => hostnames.push(hostname),
            Err(fault) if bad.insert(text) => {
                report(CertificateError::BadHostname(text.clone(), fault))
            }
            _ => {}
        }
    }
    hostnames
}

/// Every claim of `claimants`, the strongest first.
pub(crate) fn in_order<'a>(
    claimants: &'a [Claimant],
    history: &'a History,
    attached: &'a Attached,
) -> Vec<Claim<'a>> {
    let claim = |by: &'a Claimant, hostname| {
        let kept = attached.kept(&by.certificate.id, by.secret, hostname);
        let kept = kept.filter(|_| by.layout == Layout::ListenerSet || by.frozen);
        let is_other = |set: &&ListenerSet| kept.is_none_or(|(own, _)| own.id != set.id);
        let rival =
            attached.holder(hostname.as_str()).filter(is_other).filter(|it| by.yields_to(it));
        Claim { by, hostname, held: history.held_by(by.secret, hostname), kept, rival }
    };
    let mut claims: Vec<_> = (claimants.iter())
        .flat_map(|by| by.hostnames.iter().map(move |hostname| claim(by, hostname)))
        .collect();
    // The sort is stable, so ties stay in order of `namespace/name` and then of `dnsNames`.
    claims.sort_by_key(|&Claim { by, held, kept, rival, .. }| {
        let on_its_secret = held.is_some_and(|holding| holding.secret == *by.secret);
        let in_its_set = (kept.is_none(), kept.is_some() && rival.is_some());
        let created = by.certificate.created.as_deref();
        // `false` sorts first. A Certificate with no timestamp is not stored yet: the youngest.
        let age = (created.is_none(), created);
        (held.is_none(), !on_its_secret, by.foreign, in_its_set, by.waiting, age)
    });
    claims
}

impl Claimant<'_> {
    pub fn namespace(&self) -> &str {
        self.certificate.id.namespace()
    }

    /// Reads one of its annotations.
    fn set(&mut self, name: &str, text: &str) -> Result<(), CertificateError> {
        match name {
            GATEWAY_NAME | GATEWAY_NAMESPACE => {}
            ALLOWED_ROUTES => {
                self.routes =
                    Some(AllowedRoutes::parse(&text.into()).map_err(CertificateError::BadRoutes)?);
            }
            LAYOUT => {
                self.layout = self.layout.or_opt_in(text).map_err(CertificateError::BadLayout)?
            }
            _ => return Err(CertificateError::UnknownAnnotation(name.to_owned())),
        }
        Ok(())
    }

    /// A tenant yields to another namespace's ListenerSet. And no ListenerSet of ours could win
    /// against an older one that the companion will not take the hostname out of.
    fn yields_to(&self, set: &ListenerSet) -> bool {
        (self.foreign && set.id.namespace() != self.namespace())
            || (self.layout == Layout::ListenerSet && set.certificate.is_none())
    }
}

impl Claim<'_> {
    /// Whether nothing serves the hostname for it yet.
    pub fn is_new(&self) -> bool {
        self.held.is_none() && self.kept.is_none()
    }

    pub fn refused(&self, refusal: Refusal) -> Finding {
        let certificate = self.by.certificate.id.clone();
        Finding::Refused { certificate, hostname: self.hostname.clone(), refusal }
    }

    pub fn served(&self, caveat: ClaimWarning) -> Finding {
        let certificate = self.by.certificate.id.clone();
        Finding::Served { certificate, hostname: self.hostname.clone(), caveat }
    }
}
