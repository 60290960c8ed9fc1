//! Runs the steps, and settles what the Gateway is left with.

use std::collections::BTreeSet;

use crate::{
    annotation::ALLOWED_NAMESPACES,
    claim,
    cluster::Cluster,
    contest::Contest,
    finding::{self, Finding},
    gateway::Gateway,
    hazard,
    history::History,
    listener::{Listener, MAX_LISTENERS},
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
    let mut managed = Managed::default();

    match cluster.certificates(settings.certificate_selector.as_ref()) {
        Ok(certificates) => {
            let claimants = claim::claimants(&certificates, gateway, &options, &mut findings);
            let claims = claim::in_order(&claimants, &history);
            let had_consent = before.annotations.ours(ALLOWED_NAMESPACES).is_some();
            let awards = Contest::new(gateway, &options, had_consent).run(claims, &mut findings);
            findings.extend(hazard::find(gateway, &awards, cluster));
            for award in awards {
                managed.push(award.listener, award.claim.held.is_some());
            }
        }
        Err(error) => {
            findings.push(Finding::CertificatesUnlisted(error));
            for &listener in &history.listeners {
                if gateway.manual_conflict(listener.binding()).is_none() {
                    managed.push(listener.clone(), true);
                }
            }
        }
    }

    let manual = gateway.manual().count();
    if manual + managed.held.len() > MAX_LISTENERS {
        return Err(Finding::NoRoom { manual, held: managed.held.len() });
    }
    if manual == 0
        && managed.is_empty()
        && let Some(last) = last_to_go(gateway, &history)
    {
        findings.push(Finding::LastListener { listener: Box::new(last.clone()) });
        managed.push(last.clone(), true);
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

/// The managed listeners of the result.
#[derive(Default)]
struct Managed {
    /// Those that carry on a listener of the same name in history.
    held: Vec<Listener>,
    new: Vec<Listener>,
}

impl Managed {
    fn push(&mut self, listener: Listener, held: bool) {
        if held { &mut self.held } else { &mut self.new }.push(listener);
    }

    fn is_empty(&self) -> bool {
        self.held.is_empty() && self.new.is_empty()
    }

    /// One finding for each managed listener, stored or just written, that the result lacks. A new
    /// listener that reuses a stored one's name is someone else's, and hides no removal.
    fn removals(&self, gateway: &Gateway, history: &History) -> Vec<Finding> {
        let mut accounted: BTreeSet<_> = self.held.iter().map(Listener::name).collect();
        let written = gateway
            .managed()
            .filter(|listener| self.new.iter().all(|new| new.name() != listener.name()));
        (history.listeners.iter().copied().chain(written))
            .filter(|listener| accounted.insert(listener.name()))
            .map(|listener| Finding::ListenerRemoved {
                listener: Box::new(listener.clone()),
                displaced_by: (gateway.manual_conflict(listener.binding()))
                    .map(|(_, manual)| manual.name().to_owned()),
            })
            .collect()
    }

    fn sorted(self) -> Vec<Listener> {
        let mut all = [self.held, self.new].concat();
        all.sort_by(|a, b| a.name().cmp(b.name()));
        all
    }
}

/// The listener that stays because the CRD wants one: a stored one, and the owner's before a tenant's.
fn last_to_go<'a>(gateway: &'a Gateway, history: &History<'a>) -> Option<&'a Listener> {
    let home = gateway.namespace();
    let is_foreign =
        |listener: &&Listener| listener.secret(home).is_some_and(|s| s.namespace() != home);
    history.listeners.iter().copied().min_by_key(is_foreign).or_else(|| gateway.managed().next())
}
