//! The state of each claim once the writes are done.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    edit::Edit,
    event::{Event, Recipient},
    plan::ReconcilePlan,
    settled::Settled,
};
use crate::{
    diagnostic::{Finding, NotConvergedReason, Reason, Refusal, count_by_reason},
    k8s::{Gateway, Hostname, Kind, Listener, ObjectName, Slots},
    plan::{Accepted, Plan},
};

/// One object can have a fault for each of its names or annotations, and each would be an Event.
const MAX_FAULTS: usize = 16;
/// In [`Report::claims`]: accepted, and its listener is not stored yet.
const PENDING: &str = Reason::Pending.as_str();

/// What came of the [`ReconcilePlan`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome<'a> {
    /// The Gateway as it was last seen, which may be in the answer to a nudge.
    pub stored: Option<&'a Gateway>,
    /// The objects that could not be written, each with the error.
    pub failed: &'a [(Edit, String)],
    /// Set once the Gateway has had its time to converge.
    pub not_converged: Option<&'a NotConvergedReason>,
}

/// The state of one Gateway and of the claims on it.
#[derive(Clone, Debug)]
pub struct Report {
    /// How many claims there are of each reason. A Certificate that is refused whole counts once.
    pub claims: BTreeMap<&'static str, usize>,
    /// `None` if there is no such Gateway.
    pub slots: Option<Slots>,

    pub(super) gateway: ObjectName,
    pub(super) events: Vec<Event>,
    pub(super) converged: bool,
    /// Each Certificate with each hostname that it claims, or `None` if that is unknown.
    pub(super) claimed: Option<BTreeSet<(ObjectName, String)>>,
    /// The namespaces of which it says nothing but how many claims they have.
    pub(super) left_out: Settled,
}

impl Report {
    /// Says that a claim is served only when the stored Gateway shows it, whatever the plan says.
    pub fn of(reconcile: &ReconcilePlan, outcome: Outcome) -> Self {
        let mut report = Self {
            claims: BTreeMap::new(),
            slots: outcome.stored.map(Gateway::listeners).map(Slots::of),
            gateway: reconcile.id.clone(),
            events: Vec::new(),
            converged: reconcile.unmet(outcome.stored).is_none(),
            claimed: reconcile.plan.as_ref().map(claimed),
            left_out: reconcile.left_out.clone(),
        };
        let stored = outcome.stored.map(Gateway::listeners).unwrap_or_default();
        if outcome.stored.is_some() && reconcile.plan.is_some() {
            report
                .claims
                .extend([(Reason::Served.as_str(), report.left_out.claims()), (PENDING, 0)]);
        }
        let waiting = match &reconcile.plan {
            Some(plan) => report.add_claims(reconcile, plan, stored, outcome.failed),
            None => reconcile.claimants.iter().map(|it| &it.id).collect(),
        };
        if let Some(reason) = outcome.not_converged {
            let finding = Finding::NotConverged(reason.clone());
            let waiting = waiting.into_iter().cloned().map(Recipient::Certificate);
            for to in [Recipient::Gateway].into_iter().chain(waiting) {
                report.push_event(to, Some(finding.reason()), &finding);
            }
        }
        report
    }

    /// Gives the Certificates that wait for a write of the Gateway.
    fn add_claims<'a>(
        &mut self,
        reconcile: &ReconcilePlan,
        plan: &'a Plan,
        stored: &[Listener],
        failed: &[(Edit, String)],
    ) -> BTreeSet<&'a ObjectName> {
        let (served, pending): (Vec<_>, Vec<_>) =
            plan.accepted.iter().partition(|claim| reconcile.is_stored(claim, stored));
        let served: BTreeSet<_> = served.into_iter().map(|claim| &claim.hostname).collect();
        let mut failed: BTreeMap<_, _> = (failed.iter().rev())
            .filter_map(|(edit, cause)| Some(((edit.kind, edit.certificate()?), cause)))
            .collect();
        let awaited = plan.findings.iter().filter_map(Finding::awaited_grant);
        let refused_grants: Vec<_> = awaited
            .filter_map(|(certificate, hostname, _)| {
                let cause = String::clone(failed.get(&(Kind::GRANT, certificate))?);
                let (certificate, hostname) = (certificate.clone(), hostname.clone());
                Some(Finding::WriteFailed { kind: Kind::GRANT, certificate, hostname, cause })
            })
            .collect();
        // A hostname that waits for its grant is served meanwhile, if it was before.
        for (certificate, _) in plan.awaiting_grants() {
            failed.remove(&(Kind::GRANT, certificate));
        }

        for claim in &plan.accepted {
            self.add_accepted(claim, served.contains(&claim.hostname), &failed);
            if reconcile.postponed.contains(&claim.hostname) {
                let Accepted { certificate, hostname, .. } = claim.clone();
                let seconds = reconcile.grace.seconds();
                self.add(&Finding::AwaitsRestore { certificate, hostname, seconds });
            }
        }
        for finding in &refused_grants {
            // Apart from the topic of the hostname, whose latest state may be `Served`.
            self.push_event(Recipient::of(finding), None, finding);
        }
        let (grantees, stored) = (reconcile.grantees(), (&reconcile.id, stored));
        let has_happened = |finding: &&Finding| has_happened(finding, &grantees, &served, stored);
        self.add_findings(plan.findings.iter().filter(has_happened));
        let on_gateway = pending.into_iter().filter(|claim| claim.place.set().is_none());
        on_gateway.map(|claim| &claim.certificate).collect()
    }

    fn add_accepted(
        &mut self,
        claim: &Accepted,
        is_stored: bool,
        failed: &BTreeMap<(Kind, &ObjectName), &String>,
    ) {
        let Accepted { certificate, hostname, secret, .. } = claim.clone();
        let set = claim.place.set().cloned();
        let listener = claim.place.section(&self.gateway, &claim.listener).id().into();
        let cause = |kind| failed.get(&(kind, &claim.certificate)).copied().cloned();
        // One that is in a ListenerSet already is served, whatever else fails to join it.
        let set_failure = cause(Kind::LISTENER_SET).filter(|_| !is_stored || set.is_none());
        let finding = match (cause(Kind::GRANT), set_failure, set) {
            (Some(cause), _, None) => {
                Finding::WriteFailed { kind: Kind::GRANT, certificate, hostname, cause }
            }
            (_, Some(cause), _) => {
                Finding::WriteFailed { kind: Kind::LISTENER_SET, certificate, hostname, cause }
            }
            _ if !is_stored => return self.count(PENDING),
            _ => Finding::Served { certificate, hostname, listener, secret },
        };
        self.count(finding.reason());
        self.add(&finding);
    }

    fn add_findings<'a>(&mut self, findings: impl Iterator<Item = &'a Finding>) {
        let mut faults = BTreeMap::<_, Vec<_>>::new();
        for finding in findings {
            match finding {
                _ if finding.is_refusal() => self.count(finding.reason()),
                Finding::UnknownAnnotation { .. } | Finding::CertificateError { .. } => {}
                _ => {
                    self.add(finding);
                    continue;
                }
            }
            faults.entry(Recipient::of(finding)).or_default().push(finding);
        }
        for (to, faults) in faults {
            let (shown, rest) = faults.split_at(faults.len().min(MAX_FAULTS));
            for finding in shown {
                self.add(finding);
            }
            if !rest.is_empty() {
                self.push_event(to, None, &count_by_reason(rest.iter().copied()));
            }
        }
    }

    fn count(&mut self, reason: &'static str) {
        *self.claims.entry(reason).or_default() += 1;
    }

    fn add(&mut self, finding: &Finding) {
        let topic = match finding {
            Finding::Served { hostname, .. }
            | Finding::Refused { hostname, .. }
            | Finding::WriteFailed { hostname, .. } => Some(hostname.as_str()),
            _ => None,
        };
        self.push_event(Recipient::of(finding), topic, finding);
    }

    fn push_event(&mut self, to: Recipient, topic: Option<&str>, finding: &Finding) {
        self.events.push(Event::new(to, topic, finding, &self.gateway));
    }
}

/// A plan speaks as if it were stored already, and of grants as they were before the writes.
fn has_happened(
    finding: &Finding,
    grantees: &BTreeSet<&ObjectName>,
    served: &BTreeSet<&Hostname>,
    (gateway, stored): (&ObjectName, &[Listener]),
) -> bool {
    let gets_grant = |certificate| grantees.contains(certificate);
    match finding {
        Finding::ListenerRemoved { listener, .. } | Finding::ListenerMoved { listener, .. } => {
            !stored.contains(listener)
        }
        Finding::SecretRemoved { secret } => {
            let mut shared = stored.iter().filter(|listener| listener.is_shared());
            !shared.any(|listener| listener.secrets(gateway.namespace()).any(|it| it == *secret))
        }
        Finding::ServedWithWarning { certificate, hostname, warning } => {
            let lacks_grant = warning.reason() == Reason::MissingReferenceGrant;
            !(lacks_grant && gets_grant(certificate)) && served.contains(hostname)
        }
        Finding::Refused { certificate, refusal: Refusal::AwaitsGrant(_), .. } => {
            !gets_grant(certificate)
        }
        _ => true,
    }
}

fn claimed(plan: &Plan) -> BTreeSet<(ObjectName, String)> {
    let refused = plan.findings.iter().filter_map(|finding| match finding {
        Finding::Refused { certificate, hostname, .. } => Some((certificate, hostname)),
        _ => None,
    });
    (plan.accepted.iter().map(|claim| (&claim.certificate, &claim.hostname)))
        .chain(refused)
        .map(|(certificate, hostname)| (certificate.clone(), hostname.as_str().to_owned()))
        .collect()
}
