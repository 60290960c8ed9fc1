//! The metrics, Events and verdicts of one pass, once its writes are done.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    event::{Event, Recipient},
    plan::{Outcome, ReconcilePlan},
    status::{ClaimReport, ClaimStatus, Observed},
    tally::Tally,
    verdict::{Verdict, Verdicts},
};
use crate::{
    diagnostic::{Finding, Reason, count_by_reason},
    k8s::{Gateway, Listener, ObjectName, Scope, Slots},
};

/// One object can have a fault for each of its names or annotations, and each would be an Event.
const MAX_FAULTS: usize = 16;

/// The state of one Gateway and of the claims on it.
#[derive(Clone, Debug)]
pub struct Report {
    /// How many claims there are of each reason. A Certificate that is refused whole counts once, and
    /// so does each hostname for which a route or a Service is refused a Certificate.
    pub claims: Tally,
    /// `None` if there is no such Gateway.
    pub slots: Option<Slots>,
    /// For the condition `Served` of each Certificate.
    pub verdicts: Verdicts,
    /// The namespaces that it is about.
    pub scope: Scope,

    pub(super) gateway: ObjectName,
    pub(super) events: Vec<Event>,
    pub(super) converged: bool,
    /// Each Certificate with each hostname that it claims, or `None` if that is unknown.
    pub(super) claimed: Option<BTreeSet<(ObjectName, String)>>,
}

impl Report {
    pub(super) fn of(
        reconcile: &ReconcilePlan,
        observed: &Observed,
        scope: &Scope,
        outcome: Outcome,
    ) -> Self {
        let (id, claims) = (&reconcile.id, reconcile.claims(observed, outcome));
        let mut report = Self {
            claims: Tally::default(),
            slots: outcome.stored.map(Gateway::listeners).map(Slots::of),
            verdicts: Verdict::all(&claims, id),
            scope: scope.clone(),
            gateway: id.clone(),
            events: Vec::new(),
            converged: reconcile.unmet(outcome.stored, outcome.unattached).is_none(),
            claimed: reconcile.plan.as_ref().map(|_| claims.iter().filter_map(topic).collect()),
        };
        if outcome.stored.is_some() && reconcile.plan.is_some() {
            for reason in [Reason::Served, Reason::Pending] {
                report.claims.add(id.namespace(), reason.as_str(), 0);
            }
        }
        let stored = outcome.stored.map(Gateway::listeners).unwrap_or_default();
        report.add_claims(&claims, reconcile, stored);
        if let Some(reason) = outcome.not_converged {
            let finding = Finding::NotConverged(reason.clone());
            report.add_not_converged(&finding, &claims, reconcile, stored);
        }
        // A trial changes no object.
        if reconcile.is_trial {
            report.verdicts.clear();
        }
        report
    }

    fn add_claims(
        &mut self,
        claims: &[ClaimReport],
        reconcile: &ReconcilePlan,
        stored: &[Listener],
    ) {
        let mut faults = BTreeMap::<_, Vec<_>>::new();
        for claim in claims {
            let (finding, to) =
                (claim.status.finding(), Recipient::Certificate(claim.certificate.id.clone()));
            self.claims.add(claim.certificate.id.namespace(), finding.reason(), 1);
            let topic = topic(claim).map(|(_, hostname)| hostname);
            match (&claim.status, finding) {
                // The first passes within a second, and the second has a topic of its own.
                (_, Finding::NotStored { .. } | Finding::NotConverged(_)) => {}
                (ClaimStatus::Served(_), _) => self.push_event(to, topic.as_deref(), finding),
                _ => faults.entry(to).or_default().push((topic, finding)),
            }
        }
        let placed =
            claims.iter().filter_map(|it| it.accepted).filter(|it| reconcile.is_stored(it, stored));
        let placed: BTreeSet<_> = placed.map(|claim| &claim.hostname).collect();
        let said: BTreeSet<_> =
            claims.iter().map(|it| (&it.certificate.id, it.status.finding().reason())).collect();
        let grantees = reconcile.grantees();
        // A plan speaks as if it were stored already, and of grants as they were before the writes.
        let has_happened = |finding: &&Finding| match finding {
            Finding::ListenerRemoved { listener, .. } | Finding::ListenerMoved { listener, .. } => {
                !stored.contains(listener)
            }
            Finding::SecretRemoved { secret } => !stored.iter().any(|it| {
                it.is_shared() && it.secrets(reconcile.id.namespace()).any(|it| it == *secret)
            }),
            Finding::ServedWithWarning { certificate, hostname, .. } => {
                let is_status = said.contains(&(certificate, finding.reason()))
                    || (finding.reason_code() == Reason::MissingReferenceGrant
                        && grantees.contains(certificate));
                !is_status && placed.contains(hostname)
            }
            _ => !finding.is_refusal(),
        };
        for finding in reconcile.plan.iter().flat_map(|plan| &plan.findings).filter(has_happened) {
            if matches!(
                finding,
                Finding::UnknownAnnotation { .. } | Finding::CertificateError { .. }
            ) {
                faults.entry(Recipient::of(finding)).or_default().push((None, finding));
            } else {
                self.push_event(Recipient::of(finding), None, finding);
            }
        }
        for (to, faults) in faults {
            let (shown, rest) = faults.split_at(faults.len().min(MAX_FAULTS));
            for (topic, finding) in shown {
                self.push_event(to.clone(), topic.as_deref(), finding);
            }
            if !rest.is_empty() {
                self.push_event(
                    to,
                    None,
                    &count_by_reason(rest.iter().map(|&(_, finding)| finding)),
                );
            }
        }
    }

    /// Tells the Gateway, and each Certificate that waits for a write of it. With no plan, all do.
    fn add_not_converged(
        &mut self,
        finding: &Finding,
        claims: &[ClaimReport],
        reconcile: &ReconcilePlan,
        stored: &[Listener],
    ) {
        let on_gateway =
            claims.iter().filter_map(|it| it.accepted).filter(|it| it.place.set().is_none());
        let mut waiting: BTreeSet<_> = on_gateway
            .filter(|it| !reconcile.is_stored(it, stored))
            .map(|it| &it.certificate)
            .collect();
        for certificate in reconcile.claimants.iter().filter(|_| reconcile.plan.is_none()) {
            waiting.insert(&certificate.id);
            let verdict =
                (certificate.id.clone(), Verdict::of(certificate, None, finding, &reconcile.id));
            self.verdicts.extend((!certificate.is_route).then_some(verdict));
        }
        for to in [Recipient::Gateway]
            .into_iter()
            .chain(waiting.into_iter().cloned().map(Recipient::Certificate))
        {
            self.push_event(to, Some(finding.reason()), finding);
        }
    }

    fn push_event(&mut self, to: Recipient, topic: Option<&str>, finding: &Finding) {
        self.events.push(Event::new(to, topic, finding, &self.gateway));
    }
}

/// The Certificate and the hostname of a claim, whose latest Event is its status.
fn topic(claim: &ClaimReport) -> Option<(ObjectName, String)> {
    let hostname = match (claim.accepted, claim.status.finding()) {
        (Some(accepted), _) => &accepted.hostname,
        (None, Finding::CertificateError { .. }) => return None,
        (None, Finding::NotStored { hostname, .. }) => hostname,
        (None, finding) => return Some((claim.certificate.id.clone(), finding.hostname()?.into())),
    };
    Some((claim.certificate.id.clone(), hostname.as_str().into()))
}
