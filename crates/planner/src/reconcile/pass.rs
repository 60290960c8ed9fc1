//! One pass of the companion over one Gateway: its steps in order, and then its report.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    certificates::CertificatePlan,
    dns::{DnsInput, DnsPlan, DnsTarget},
    edit::Edit,
    grace::GracePeriods,
    plan::{Nudge, Outcome, ReconcilePlan},
    policy::Policy,
    report::Report,
    route_nudges::RouteNudge,
    services::{Defaults, Routing},
    status::Observed,
};
use crate::k8s::{Cluster, Dependency, Gateway, LookupError, ObjectName, Query, Scope};

/// What the companion does only when a flag asks for it.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// `None` if Services get no routes.
    pub services: Option<Defaults>,
    /// Whether routes and Services that name an issuer get Certificates.
    pub certificates: bool,
    /// The Gateways whose hostnames get DNSEndpoints. Each is named, since a tenant may have a Gateway
    /// of its own, and on that it is entitled to any hostname.
    pub dns: BTreeMap<ObjectName, DnsTarget>,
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
    /// The namespaces that the cluster shows.
    pub scope: Scope,
}

/// All that is to be written for one Gateway.
pub struct Pass {
    /// For its Certificates.
    pub plan: ReconcilePlan,
    /// `None` if Services get no routes.
    pub routing: Option<Routing>,
    /// `None` if routes and Services get no Certificates.
    pub certificates: Option<CertificatePlan>,
    /// `None` if its hostnames get no DNSEndpoints.
    pub dns: Option<DnsPlan>,
    /// Unless its scope has all of these, the pass is to be planned again and not carried out.
    pub dependencies: BTreeSet<Dependency>,
    /// The namespaces that it was shown.
    pub scope: Scope,
    observed: Observed,
}

/// A cluster that shows `scope`, and what a pass has needed besides.
struct Shown<'a> {
    cluster: &'a dyn Cluster,
    scope: &'a Scope,
    dependencies: RefCell<BTreeSet<Dependency>>,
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
    RouteNudge(&'a RouteNudge),
}

impl PassInput<'_> {
    /// # Errors
    /// If `cluster` cannot list something. Nothing may be written on a part of the truth.
    pub fn plan(self, cluster: &impl Cluster) -> Result<Pass, LookupError> {
        let Self { id, stored, policy, features, grace, scope } = self;
        let cluster = &Shown { cluster, scope: &scope, dependencies: RefCell::default() };
        let plan = ReconcilePlan::of(id, stored, policy, grace, cluster)?;
        if plan.concerns_gateway(stored) {
            cluster.depends_on(Dependency::Cluster);
        }
        let route = |defaults| Routing::of(&plan, stored, policy, defaults, cluster);
        let routing = features.services.as_ref().map(route).transpose()?;
        let request = || CertificatePlan::of(&plan, routing.as_ref(), stored, policy, cluster);
        let certificates = features.certificates.then(request).transpose()?;
        let (observed, dependencies) = (Observed::list(cluster), BTreeSet::new());
        let mut pass = Pass {
            plan,
            routing,
            certificates,
            dns: None,
            dependencies,
            scope: scope.clone(),
            observed,
        };
        if let Some(&target) = features.dns.get(id) {
            let (reconcile, routing, observed) =
                (&pass.plan, pass.routing.as_ref(), &pass.observed);
            let input = DnsInput { target, reconcile, routing, observed, stored, policy, cluster };
            pass.dns = Some(input.plan(pass.grace().clone())?);
        }
        Ok(Pass { dependencies: cluster.dependencies.take(), ..pass })
    }
}

impl Cluster for Shown<'_> {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        self.cluster.list(query, visit)
    }

    fn scope(&self) -> &Scope {
        self.scope
    }

    fn depends_on(&self, dependency: Dependency) {
        if !self.scope.is_cluster() || dependency == Dependency::Cluster {
            self.dependencies.borrow_mut().insert(dependency);
        }
    }
}

impl Pass {
    /// The requests to send, in order. Each is sent whatever came of those before it.
    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        // Routes go first, since a new ListenerSet takes its hostnames' traffic at once.
        let routes = self.route_edits().iter().cloned().map(Step::Edit);
        let routes = routes.chain(self.plan.route_nudges.iter().map(Step::RouteNudge));
        let before = routes.chain(self.plan.writes().map(Step::Edit));
        // A Certificate passes cert-manager's webhook, for which no listener of this pass should wait.
        let after = self
            .plan
            .delete
            .iter()
            .chain(self.dns_edits())
            .chain(self.certificate_edits())
            .cloned();
        (before.chain(self.plan.nudge.iter().map(Step::Nudge))).chain(after.map(Step::Edit))
    }

    /// The state of each claim once those are done.
    pub fn report(&self, outcome: Outcome) -> Report {
        let mut report = Report::of(&self.plan, &self.observed, &self.scope, outcome);
        for request in self.certificates.iter().flat_map(|certificates| &certificates.refused) {
            report.claims.add(request.requester.1.namespace(), request.finding.reason(), 1);
        }
        report
    }

    /// The namespaces that the next pass must be shown even if nothing in them changes.
    pub fn unfinished(&self) -> Scope {
        if self.dependencies.contains(&Dependency::Cluster) {
            return Scope::default();
        }
        let namespaces = self.plan.unfinished().chain(self.grace().namespaces());
        let namespaces = namespaces.chain(self.routing.iter().flat_map(Routing::unfinished));
        let namespaces = namespaces.chain(self.dns.iter().flat_map(DnsPlan::unfinished));
        Scope::of(namespaces.chain(self.certificates.iter().flat_map(CertificatePlan::unfinished)))
    }

    /// For the next pass to continue. Each part has added to those of the part before.
    pub fn grace(&self) -> &GracePeriods {
        let before = self.routing.as_ref().map_or(&self.plan.grace, |routing| &routing.grace);
        let before = self.certificates.as_ref().map_or(before, |certificates| &certificates.grace);
        self.dns.as_ref().map_or(before, |dns| &dns.grace)
    }

    /// Whether it changes and removes nothing that the `stored` Gateway or any other object has.
    pub fn only_adds(&self, stored: Option<&Gateway>) -> bool {
        let mut edits =
            self.route_edits().iter().chain(self.dns_edits()).chain(self.certificate_edits());
        self.plan.only_adds(stored) && edits.all(Edit::is_creation)
    }

    /// Those of its steps that delete an object.
    pub fn deletions(&self) -> impl Iterator<Item = &Edit> {
        let edits =
            [self.route_edits(), &self.plan.delete, self.dns_edits(), self.certificate_edits()];
        edits.into_iter().flatten().filter(|edit| edit.is_deletion())
    }

    fn route_edits(&self) -> &[Edit] {
        self.routing.as_ref().map_or(&[], |routing| &routing.edits)
    }

    fn dns_edits(&self) -> &[Edit] {
        self.dns.as_ref().map_or(&[], |dns| &dns.edits)
    }

    fn certificate_edits(&self) -> &[Edit] {
        self.certificates.as_ref().map_or(&[], |certificates| &certificates.edits)
    }
}
