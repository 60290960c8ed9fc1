//! A Certificate that names the Gateway, or a route with its own Secret, with its annotations and hostnames parsed.

use std::collections::BTreeSet;

use super::{inputs::PlanInputs, stored::StoredState};
use crate::{
    config::{AllowedRoutes, Layout, Options, TlsHandling, value},
    diagnostic::{CertificateError, Finding, OwnSecretFault, Refusal},
    k8s::{
        ALLOWED_ROUTES, Certificate, DETACH_ROUTES, GATEWAY_NAME, GATEWAY_NAMESPACE, Gateway,
        Hostname, LAYOUT, MAX_LABEL, ObjectName, SecretCheck, annotation,
        annotation::{FOR_HOSTNAME, FROM_INGRESS, TEMPLATE_HASH},
    },
};

#[expect(clippy::struct_excessive_bools, reason = "each is independent of the others")]
pub(crate) struct Claimant<'a> {
    pub certificate: &'a Certificate,
    pub secret: &'a ObjectName,
    pub foreign: bool,
    /// It is not issued, and the options say to wait for that.
    pub waiting: bool,
    /// Its Secret may not exist, so no served hostname changes to it.
    pub awaits_issuance: bool,
    /// It is no Certificate of the cluster, and only keeps one listener for its grace period.
    pub is_stand_in: bool,
    /// Its listeners stay as they are. It has too many names, or an option that cannot be read,
    /// where any guess could open a listener or close it.
    pub frozen: bool,
    pub detaches_routes: bool,
    /// For a route: why it gets no listener with its Secret, or none that takes traffic.
    secret_fault: Option<OwnSecretFault>,
    pub routes: Option<AllowedRoutes>,
    pub layout: Layout,
    pub hostnames: Vec<Hostname>,
}

impl<'a> Claimant<'a> {
    /// `None` if `certificate` can claim nothing. Its faults add to `findings`.
    pub fn of(
        certificate: &'a Certificate,
        PlanInputs { gateway, before, options, grace, .. }: &PlanInputs,
        stored: &StoredState,
        findings: &mut Vec<Finding>,
    ) -> Option<Self> {
        let mut report = |error| findings.push(Finding::of_certificate(&certificate.id, error));
        if certificate.has_ip_addresses && !serves_addresses(certificate, gateway, options.layout) {
            report(CertificateError::IpAddressesIgnored);
        }
        let request =
            certificate.request.as_ref().map_err(|error| report(error.clone().into())).ok()?;
        // A Certificate that was just recreated has no status either. With neither setting that
        // needs the companion, it goes ahead, as a manifest does.
        let needs_status =
            options.attach_routes || options.wait_for_issuance || grace.period.is_some();
        let mut claimant = Self {
            certificate,
            secret: &request.secret,
            foreign: certificate.id.namespace() != gateway.namespace(),
            waiting: options.wait_for_issuance && !certificate.issued && !certificate.is_route,
            awaits_issuance: !certificate.issued && (certificate.has_status || needs_status),
            is_stand_in: false,
            frozen: false,
            detaches_routes: false,
            secret_fault: None,
            routes: None,
            layout: options.layout,
            hostnames: Vec::new(),
        };
        for (name, text) in certificate.annotations.all_ours() {
            claimant.set(name, text).unwrap_or_else(|error| {
                claimant.frozen |= matches!(
                    error,
                    CertificateError::BadRoutes(_) | CertificateError::BadLayout(_)
                );
                report(error);
            });
        }
        if certificate.is_route {
            claimant.secret_fault = claimant.find_secret_fault(options, before);
            if request.dns_names.is_empty() {
                report(CertificateError::NoHostnames);
            }
        }
        if !certificate.is_oversized() {
            return Some(Self {
                hostnames: hostnames(&request.dns_names, &mut report),
                ..claimant
            });
        }
        report(CertificateError::TooManyNames(request.dns_names.len()));
        // Its names are read only to find what it keeps, and anyone can name a Gateway.
        let namespace = certificate.id.namespace();
        let may_keep =
            !options.is_stranger(gateway, namespace) || stored.has_secret_from(namespace);
        may_keep.then(|| Self {
            frozen: true,
            hostnames: hostnames(&request.dns_names, &mut drop),
            ..claimant
        })
    }

    pub fn stand_in(
        certificate: &'a Certificate,
        inputs: &PlanInputs,
        stored: &StoredState,
    ) -> Option<Self> {
        let claimant = Self::of(certificate, inputs, stored, &mut Vec::new())?;
        Some(Self { is_stand_in: true, frozen: true, ..claimant })
    }

    /// Whether the certificate that it is issued is valid for `hostname`.
    pub fn covers(&self, hostname: &Hostname) -> bool {
        self.hostnames.iter().any(|name| hostname.is_covered_by(name))
    }

    pub fn namespace(&self) -> &'a str {
        self.certificate.id.namespace()
    }

    /// Whether cert-manager says that its Secret is missing or out of date.
    pub fn is_unready(&self) -> bool {
        self.certificate.has_status && !self.certificate.issued
    }

    /// Whether nobody has checked the names inside its Secret, which then never joins those of others.
    pub fn is_tenants_route(&self) -> bool {
        self.certificate.is_route && self.foreign
    }

    /// Whether it may have its Secret at all.
    pub fn check_secret(&self) -> Result<(), Refusal> {
        self.secret_refusal().filter(|refusal| !refusal.awaits_check()).map_or(Ok(()), Err)
    }

    /// Whether a listener that has its Secret already may stay. A change of layout drops nobody.
    pub fn check_keeps_secret(&self) -> Result<(), Refusal> {
        match self.secret_fault {
            Some(OwnSecretFault::NotAllowed | OwnSecretFault::PickedByContents) => {
                self.check_secret()
            }
            _ => Ok(()),
        }
    }

    /// The refusal of a change for which its Secret must be known to serve, and is not.
    pub fn not_ready(&self) -> Refusal {
        self.secret_refusal().unwrap_or(Refusal::NotIssued)
    }

    fn secret_refusal(&self) -> Option<Refusal> {
        Some(Refusal::OwnSecret { secret: self.secret.clone(), fault: self.secret_fault.clone()? })
    }

    fn find_secret_fault(&self, options: &Options, before: &Gateway) -> Option<OwnSecretFault> {
        Some(match before.secret_checks.of(self.secret) {
            _ if !self.secret.is_valid() || self.secret.name().len() > MAX_LABEL => {
                OwnSecretFault::BadName
            }
            _ if self.foreign && options.profile.tls == TlsHandling::ByContents => {
                OwnSecretFault::PickedByContents
            }
            _ if !options.allowed_issuers.allows_secret(self.secret.name()) => {
                OwnSecretFault::NotAllowed
            }
            _ if !options.profile.has_check_listeners => OwnSecretFault::CannotBeChecked,
            _ if self.foreign && self.layout == Layout::Shared => OwnSecretFault::SharedLayout,
            _ if self.certificate.issued => return None,
            SecretCheck::Failed(condition) => OwnSecretFault::Unusable(condition.into()),
            SecretCheck::Pending | SecretCheck::Passed => OwnSecretFault::Unchecked,
        })
    }

    /// Reads one of its annotations.
    fn set(&mut self, name: &str, text: &str) -> Result<(), CertificateError> {
        match name {
            annotation::ACCESS
            | GATEWAY_NAME
            | GATEWAY_NAMESPACE
            | FOR_HOSTNAME
            | FROM_INGRESS
            | TEMPLATE_HASH => {}
            ALLOWED_ROUTES => {
                self.routes =
                    Some(AllowedRoutes::parse(&text.into()).map_err(CertificateError::BadRoutes)?);
            }
            DETACH_ROUTES => {
                self.detaches_routes =
                    value::boolean(&text.into()).map_err(CertificateError::BadDetachRoutes)?;
            }
            LAYOUT => {
                self.layout = self.layout.or_opt_in(text).map_err(CertificateError::BadLayout)?;
            }
            _ => return Err(CertificateError::UnknownAnnotation(name.to_owned())),
        }
        Ok(())
    }
}

/// A client sends no hostname to an IP address, so only a listener with none gets its connection.
fn serves_addresses(certificate: &Certificate, gateway: &Gateway, layout: Layout) -> bool {
    let catch_all = gateway.manual().filter(|listener| listener.hostname().is_none());
    let mut secrets = catch_all.flat_map(|listener| listener.secrets(gateway.namespace()));
    layout == Layout::Shared || secrets.any(|secret| certificate.secret() == Some(&secret))
}

/// The usable `dnsNames`, in their order, each once.
fn hostnames(dns_names: &[String], report: &mut impl FnMut(CertificateError)) -> Vec<Hostname> {
    let mut hostnames = Vec::new();
    let (mut good, mut bad) = (BTreeSet::new(), BTreeSet::new());
    for text in dns_names {
        match text.parse::<Hostname>() {
            Ok(hostname) if good.insert(hostname.clone()) => hostnames.push(hostname),
            Err(fault) if bad.insert(text) => {
                report(CertificateError::BadHostname(text.clone(), fault));
            }
            _ => {}
        }
    }
    hostnames
}
