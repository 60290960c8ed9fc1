//! Runs the steps in order.

use crate::{
    certificate::Certificate,
    claim,
    cluster::Cluster,
    contest::Contest,
    finding::{self, Finding},
    gateway::Gateway,
    hazard,
    history::History,
    listener::{Listener, MAX_LISTENERS},
    managed::Managed,
    options::{Options, Settings},
};

/// What an accepted write stores, and what its writer is told.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The whole of `spec.listeners`, or `None` if it is right as written.
    pub listeners: Option<Vec<Listener>>,
    /// The most urgent first.
    pub findings: Vec<Finding>,
}

impl Plan {
    /// The findings as admission warnings, within what the API server carries.
    pub fn warnings(&self) -> Vec<String> {
        finding::warnings(&self.findings)
    }
}

/// Plans the write of `gateway` over `old`, which is `None` for a new Gateway.
///
/// # Errors
/// The finding that rejects the write: an option annotation has a bad value, or the manual
/// listeners leave no room for hostnames that are being served.
pub fn plan(
    gateway: &Gateway,
    old: Option<&Gateway>,
    settings: &Settings,
    cluster: &impl Cluster,
) -> Result<Plan, Finding> {
    let before = old.unwrap_or(gateway);
    // Removing a finalizer is a write, and must always go through.
    if gateway.terminating || before.terminating {
        return Ok(Plan::default());
    }

    let mut findings = Vec::new();
    let options = Options::resolve(settings, gateway, &mut findings)?;
    let history = History::of(before, options.port);
    let selector = settings.certificate_selector.as_ref();
    let mut managed = match Certificate::list(cluster, &gateway.id, selector) {
        Ok(certificates) => {
            let claimants = claim::claimants(&certificates, gateway, &options, &mut findings);
            let claims = claim::in_order(&claimants, &history);
            let awards = Contest::new(gateway, before, &options).run(claims, &mut findings);
            findings.extend(hazard::find(gateway, &awards, cluster));
            Managed::awarded(awards)
        }
        Err(error) => {
            findings.push(Finding::CertificatesUnlisted(error));
            Managed::kept(gateway, &history)
        }
    };

    let manual = gateway.manual().count();
    if manual + managed.held() > MAX_LISTENERS {
        return Err(Finding::NoRoom { manual, held: managed.held() });
    }
    if manual == 0 && managed.is_empty() {
        // With nothing stored to fall back on, the written listeners stand in for history.
        if history.listeners.is_empty() && gateway.managed().next().is_some() {
            return plan(gateway, None, settings, cluster);
        }
        findings.extend(managed.keep_last(gateway, &history));
    }
    findings.extend(managed.removals(gateway, &history));

    let is_stranger = |namespace: &str| {
        let allowed = options.allowed_namespaces.as_ref();
        namespace != gateway.namespace() && !allowed.is_some_and(|allowed| allowed.names(namespace))
    };
    findings.sort_by_cached_key(|finding| finding.urgency(is_stranger));

    let listeners: Vec<_> = gateway.manual().cloned().chain(managed.sorted()).collect();
    Ok(Plan { listeners: (listeners != gateway.listeners).then_some(listeners), findings })
}
