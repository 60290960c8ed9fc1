//! The column `STATE` of a hostname that has a listener.

use super::{
    context::{Admission, Context},
    link::{Cause, Link, LinkState, Step},
    path::Path,
    row::{PLANNED, Row, UNKNOWN},
    trace,
};
use crate::{
    diagnostic::{Finding, Reason},
    inspect::preview::Preview,
    k8s::as_certificate,
    reconcile::ClaimStatus,
};

impl Context<'_> {
    /// A `row` with a fault, or the same as `Unknown` where `explain` would call that link unknown.
    pub(super) fn judge_row(&self, row: Row, cause: Cause, preview: &Preview) -> Row {
        let fault = Step::Listener.broken(row.message.clone().unwrap_or_default(), None);
        let link = self.judge(
            fault.caused_by(cause),
            row.parsed_hostname().as_ref(),
            row.certificate.as_ref(),
            Some(preview),
        );
        match link.state {
            LinkState::Unknown => {
                Row { state: UNKNOWN.into(), message: Some(link.sentence), ..row }
            }
            _ => row,
        }
    }
}

impl Path<'_> {
    /// With the status of the claim, or for a manual listener with the same checks that it can fail.
    pub fn with_state(self, row: Row) -> Row {
        let is_ahead = *self.context.admission == Admission::Ahead;
        let (state, message) = match self.fault(&row) {
            Some((Reason::NotIssued | Reason::Pending, message))
                if is_ahead && trace::obstacle(self.preview).is_none() =>
            {
                (PLANNED, message)
            }
            Some((reason, message)) => {
                let row = Row { state: reason.as_str().into(), message: Some(message), ..row };
                return self.context.judge_row(row, Cause::of(reason), self.preview);
            }
            None => {
                let mut links = [Self::grant, Self::listener, Self::status]
                    .into_iter()
                    .filter_map(|step| step(self));
                let Some(link) = links.find(|it| it.state == LinkState::Unknown) else {
                    return row;
                };
                (if is_ahead { PLANNED } else { UNKNOWN }, link.sentence)
            }
        };
        Row { state: state.into(), message: Some(message), ..row }
    }

    fn fault(self, row: &Row) -> Option<(Reason, String)> {
        let (id, observed) = (&self.preview.id, &self.context.observed);
        let broken = |link: Option<Link>, reason| {
            link.filter(|it| it.state == LinkState::Broken).map(|it| (reason, it.sentence))
        };
        let of = |finding: &Finding| (finding.reason_code(), finding.sentence());
        let is_claimed = self.claim.is_some_and(|claim| claim.hostname == *self.hostname);
        let is_named = row.hostname.is_some() && !is_claimed;
        let uncovered = || {
            broken(row.hostname.as_ref().and_then(|_| self.uncovered()), Reason::HostnameNotCovered)
        };
        let own_secret = self.claim.filter(|claim| as_certificate(&claim.certificate).is_none());
        let missing = || broken(own_secret.and_then(|_| self.issuance()), Reason::SecretNotUsable);
        let status = || match self.claim.and_then(|claim| self.context.status(id, claim)) {
            Some(ClaimStatus::Served(_)) => None,
            Some(ClaimStatus::Refused(Finding::RoutesRefused { .. })) if !is_claimed => None,
            Some(status) => Some(of(status.finding())),
            None => broken(self.grant(), Reason::MissingReferenceGrant)
                .or_else(|| broken(self.listener(), Reason::Pending))
                .or_else(|| {
                    let (hostname, listener) = (self.hostname.clone(), self.section.id().into());
                    let reason = Finding::DataPlane {
                        hostname,
                        listener,
                        fault: observed.fault(id, self.section)?,
                    }
                    .reason_code();
                    broken(self.status(), reason)
                }),
        };
        let refused = || {
            observed
                .refused_routes(id, self.section, self.hostname, &row.namespace)
                .filter(|_| is_named)
        };
        (broken(trace::obstacle(self.preview), Reason::Pending)
            .or_else(uncovered)
            .or_else(missing)
            .or_else(status))
        .or_else(|| refused().as_ref().map(of))
    }
}
