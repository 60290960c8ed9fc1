//! One pass of the companion over one Gateway: its steps in order, and then its report.

use std::collections::BTreeSet;

use super::{
    certificates::CertificatePlan,
    edit::Edit,
    grace::GracePeriods,
    plan::{Nudge, Outcome, ReconcilePlan},
    policy::Policy,
    report::Report,
    services::{Defaults, Routing},
    settled::Settled,
    status::Observed,
};
use crate::k8s::{Cluster, Gateway, LookupError, ObjectName};

/// What the companion does only when a flag asks for it.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// `None` if Services get no routes.
    pub services: Option<Defaults>,
    /// Whether routes and Services that name an issuer get Certificates.
    pub certificates: bool,
}

/// What a pass starts from.
pub struct PassInput<'a> {
    /// The Gateway's name.
    pub id: &'a ObjectName,
    /// `None` if there is no such Gateway.
    pub stored: Option<&'a Gateway>,
    /// What admission would go by.
    pub policy: &'a Policy,
    /// The optional parts.
    pub features: &'a Features,
    /// Those of the pass before, [continued](GracePeriods::continued_at).
    pub grace: GracePeriods,
    /// The namespaces whose objects the cluster [leaves out](Settled::leaves_out).
    pub left_out: Settled,
}

/// All that is to be written for one Gateway.
pub struct Pass {
    /// For its Certificates.
    pub plan: ReconcilePlan,
    /// `None` if Services get no routes.
    pub routing: Option<Routing>,
    /// `None` if routes and Services get no Certificates.
    pub certificates: Option<CertificatePlan>,
    observed: Observed,
    settling: BTreeSet<String>,
}

/// One request to the API server.
#[derive(Debug, PartialEq)]
#[expect(missing_docs, reason = "their types say it")]
#[cfg_attr(
    target_pointer_width = "64",
    expect(clippy::large_enum_variant, reason = "each is made and sent one at a time")
)]
pub enum Step<'a> {
    Edit(Edit),
    Nudge(&'a Nudge),
}

impl PassInput<'_> {
    /// # Errors
    /// If `cluster` cannot list something. Nothing may be written on a part of the truth.
    pub fn plan(self, cluster: &impl Cluster) -> Result<Pass, LookupError> {
        let Self { id, stored, policy, features, grace, left_out } = self;
        let plan = ReconcilePlan::of(id, stored, policy, grace, left_out, cluster)?;
        let route = |defaults| Routing::of(&plan, stored, policy, defaults, cluster);
        let routing = features.services.as_ref().map(route).transpose()?;
        let request = || CertificatePlan::of(&plan, routing.as_ref(), stored, policy, cluster);
        let certificates = features.certificates.then(request).transpose()?;
        let observed = Observed::list(cluster);
        // A Service or a route may use the listener of any namespace, so then none is left out.
        let may_settle = routing.is_none() && certificates.is_none();
        let settling =
            may_settle.then(|| plan.settling(stored, cluster)).transpose()?.unwrap_or_default();
        Ok(Pass { plan, routing, certificates, observed, settling })
    }
}

impl Pass {
    /// The requests to send, in order. Each is sent whatever came of those before it.
    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        // Routes go first, since a new ListenerSet takes its hostnames' traffic at once.
        let before = self.route_edits().iter().cloned().chain(self.plan.writes());
        // A Certificate passes cert-manager's webhook, for which no listener of this pass should wait.
        let after = self.plan.delete.iter().chain(self.certificate_edits()).cloned();
        (before.map(Step::Edit).chain(self.plan.nudge.iter().map(Step::Nudge)))
            .chain(after.map(Step::Edit))
    }

    /// The state of each claim once those are done.
    pub fn report(&self, outcome: Outcome) -> Report {
        let mut report = Report::of(&self.plan, &self.observed, &self.settling, outcome);
        for request in self.certificates.iter().flat_map(|certificates| &certificates.refused) {
            *report.claims.entry(request.finding.reason()).or_default() += 1;
        }
        report
    }

    /// For the next pass to continue. Each part has added to those of the part before.
    pub fn grace(&self) -> &GracePeriods {
        let before = self.routing.as_ref().map_or(&self.plan.grace, |routing| &routing.grace);
        self.certificates.as_ref().map_or(before, |certificates| &certificates.grace)
    }

    /// Whether it changes and removes nothing that the `stored` Gateway or any other object has.
    pub fn only_adds(&self, stored: Option<&Gateway>) -> bool {
        let mut edits = self.route_edits().iter().chain(self.certificate_edits());
        self.plan.only_adds(stored) && edits.all(Edit::is_creation)
    }

    /// Those of its steps that delete an object.
    pub fn deletions(&self) -> impl Iterator<Item = &Edit> {
        let edits = [self.route_edits(), &self.plan.delete, self.certificate_edits()];
        edits.into_iter().flatten().filter(|edit| edit.is_deletion())
    }

    fn route_edits(&self) -> &[Edit] {
        self.routing.as_ref().map_or(&[], |routing| &routing.edits)
    }

    fn certificate_edits(&self) -> &[Edit] {
        self.certificates.as_ref().map_or(&[], |certificates| &certificates.edits)
    }
}
