//! The writes that bring one Gateway to its plan.

use std::collections::BTreeSet;

use super::{
    dry_run,
    edit::{Edit, PackedEdit},
    grace::GracePeriods,
    grants::StoredGrants,
    listener_sets,
    policy::Policy,
    release::Goal,
    settled::Settled,
    target::Target,
};
use crate::{
    config::{Layers, Options},
    diagnostic::{Finding, NotConvergedReason},
    k8s::{
        Certificate, Cluster, Gateway, Hostname, Kind, Listener, ListenerSet, LookupError, NAME,
        ObjectName, StoredSet,
    },
    plan::{Accepted, Place, Plan},
};

/// What to write for one Gateway, in the order of the fields.
#[derive(Clone, Debug)]
pub struct ReconcilePlan {
    /// Grants and ListenerSets to create or repair, so that no listener is stored before it may read
    /// its Secret. A plan from [`Self::for_pass`] has all of them only in [`Self::writes`].
    pub write: Vec<Edit>,
    /// The listeners that a nudge should bring, if one is due.
    pub nudge: Option<Vec<Listener>>,
    /// That nudge's field manager, which tells the policy which grace periods are over.
    pub field_manager: String,
    /// Grants and ListenerSets that nothing needs any more.
    pub delete: Vec<Edit>,
    /// Why the Gateway cannot converge, if that is plain without trying.
    pub obstacle: Option<NotConvergedReason>,
    /// For the next pass to continue, unless a [`super::Routing`] has added to them.
    pub grace: GracePeriods,

    pub(super) id: ObjectName,
    /// The policy is in monitor mode, and a trial changes no object.
    pub(super) is_trial: bool,
    /// `None` if nothing is known of the claims.
    pub(super) plan: Option<Plan>,
    /// The Certificates that name the Gateway.
    pub(super) claimants: Vec<Certificate>,
    /// Ours, as they were before the writes.
    pub(super) sets: Vec<ListenerSet>,
    /// The Gateway's, as far as they are known without its class.
    pub(super) options: Option<Options>,
    /// The accepted hostnames whose ListenerSets are not written yet, on purpose.
    pub(super) postponed: BTreeSet<Hostname>,
    /// The namespaces that it was not shown.
    pub(super) left_out: Settled,
    /// The ListenerSets to write after `write`.
    packed: Vec<PackedEdit>,
}

impl ReconcilePlan {
    /// The writes for the Gateway `id`, which is `stored` unless there is none. No grace period ends.
    ///
    /// # Errors
    /// If `cluster` cannot list something. Nothing may be written on a part of the truth.
    pub fn of(
        id: &ObjectName,
        stored: Option<&Gateway>,
        policy: &Policy,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        Self::with_grace(id, stored, policy, GracePeriods::default(), cluster)
    }

    /// The same, for a pass that continues the `grace` periods of the one before.
    ///
    /// # Errors
    /// As for [`Self::of`].
    pub fn with_grace(
        id: &ObjectName,
        stored: Option<&Gateway>,
        policy: &Policy,
        grace: GracePeriods,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let mut plan = Self::for_pass(id, stored, policy, (grace, Settled::default()), cluster)?;
        (plan.write, plan.packed) = (plan.writes().collect(), Vec::new());
        Ok(plan)
    }

    /// The same, for a `cluster` that lacks what is [`left_out`](Settled::leaves_out).
    ///
    /// # Errors
    /// As for [`Self::of`].
    pub fn for_pass(
        id: &ObjectName,
        stored: Option<&Gateway>,
        policy: &Policy,
        (grace, left_out): (GracePeriods, Settled),
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let claimants = || Certificate::list(cluster, id, None);
        let settings = policy.settings.as_ref().ok();
        let layers =
            stored.zip(settings).and_then(|(it, settings)| Layers::read(settings, it).ok());
        let mut reconcile = Self {
            write: Vec::new(),
            nudge: None,
            field_manager: NAME.into(),
            delete: Vec::new(),
            obstacle: None,
            grace: grace.lasting(settings.and_then(|it| it.grace_period)),
            id: id.clone(),
            is_trial: policy.monitors,
            plan: None,
            claimants: Vec::new(),
            sets: Vec::new(),
            options: layers.map(|it| it.stated().with_namespaces(cluster)).transpose()?,
            postponed: BTreeSet::new(),
            left_out,
            packed: Vec::new(),
        };
        let goal = match (stored, &policy.settings) {
            (None, _) => {
                Ok(Goal { plan: dry_run::without_gateway(&claimants()?), ..Goal::default() })
            }
            // It may serve for as long as a finalizer holds it, so its grants stay.
            (Some(gateway), _) if gateway.terminating => {
                return Ok(Self { claimants: claimants()?, ..reconcile });
            }
            (Some(gateway), Ok(settings)) => {
                Goal::of(gateway, settings, &mut reconcile.grace, cluster)?
                    .map_err(|rejection| NotConvergedReason::Invalid(Box::new(rejection)))
            }
            (Some(_), Err(reason)) => Err(reason.clone()),
        };
        // Decode these after planning, so that two copies are never in memory at once.
        let (certificates, sets) = (claimants()?, StoredSet::ours(id, cluster)?);
        reconcile.sets = sets.iter().map(|set| set.read(id)).collect();
        match goal {
            Ok(goal) => {
                if policy.monitors {
                    reconcile.obstacle =
                        goal.plan.listeners.is_some().then_some(NotConvergedReason::MonitorMode);
                } else if settings.is_some() {
                    let grants = StoredGrants::list(cluster, id)?;
                    reconcile.add_writes(&goal, (stored, &certificates), grants, &sets);
                }
                reconcile.plan = Some(goal.plan);
            }
            Err(reason) => {
                let has_managed = stored.is_some_and(|gateway| gateway.managed().next().is_some());
                reconcile.obstacle = (has_managed || !certificates.is_empty()).then_some(reason);
            }
        }
        Ok(Self { claimants: certificates, ..reconcile })
    }

    fn add_writes(
        &mut self,
        goal: &Goal,
        (stored, certificates): (Option<&Gateway>, &[Certificate]),
        grants: StoredGrants,
        sets: &[StoredSet],
    ) {
        let stored = stored.zip(self.options.as_ref());
        let target = Target { id: &self.id, stored, certificates, goal };
        (self.write, self.delete) = grants.changes(target, &mut self.grace);
        self.postponed = listener_sets::postponed(target, &mut self.grace);
        let (write, delete) =
            listener_sets::changes(target, sets, &self.postponed, &mut self.grace);
        self.packed = write;
        self.delete.extend(delete);
        self.nudge.clone_from(&goal.plan.listeners);
        self.field_manager = goal.field_manager().unwrap_or_else(|| NAME.into());
    }

    /// The grants and ListenerSets to write, in order.
    pub fn writes(&self) -> impl Iterator<Item = Edit> {
        self.write.iter().cloned().chain(self.packed.iter().filter_map(PackedEdit::unpack))
    }

    /// Whether it changes and removes nothing that the `stored` Gateway or any other object has.
    pub fn only_adds(&self, stored: Option<&Gateway>) -> bool {
        let listeners = stored.map(Gateway::listeners).unwrap_or_default();
        self.delete.is_empty()
            && self.write.iter().all(Edit::is_creation)
            && self.packed.iter().all(PackedEdit::is_creation)
            && self.nudge.iter().all(|planned| listeners.iter().all(|it| planned.contains(it)))
    }

    /// The namespaces that it was not shown.
    pub fn left_out(&self) -> &Settled {
        &self.left_out
    }

    /// Those and the others that the next pass can leave out, once this one has reported. `stored` and
    /// `cluster` are what it was made from.
    pub(super) fn settled(
        &self,
        stored: Option<&Gateway>,
        cluster: &impl Cluster,
    ) -> Result<Settled, LookupError> {
        let has_sets = !self.sets.is_empty();
        let Some((plan, gateway)) = self.plan.as_ref().zip(stored).filter(|_| has_sets) else {
            return Ok(Settled::default());
        };
        let is_in_own_set = |claim: &&Accepted| {
            matches!(claim.place, Place::Set(_)) && !claim.is_new && self.is_stored(claim, &[])
        };
        let (served, others): (Vec<_>, Vec<_>) = plan.accepted.iter().partition(is_in_own_set);
        let secrets: Vec<_> =
            gateway.listeners().iter().flat_map(|it| it.secrets(gateway.namespace())).collect();
        let grants = StoredGrants::list(cluster, &self.id)?;
        let open = (others.iter().map(|claim| &claim.certificate))
            .chain(plan.findings.iter().filter_map(Finding::certificate))
            .chain(plan.retained.iter().map(|it| &it.secret).chain(&secrets))
            .chain(plan.by_hand.iter().map(|set| &set.id))
            .chain(self.write.iter().chain(&self.delete).map(|edit| &edit.id))
            .chain(self.packed.iter().map(PackedEdit::id));
        let open = open.map(ObjectName::namespace).chain(grants.namespaces()).collect();
        let served = served.iter().map(|claim| (claim.certificate.namespace(), &claim.hostname));
        Ok(self.left_out.clone().with(served, &open))
    }

    /// Whether `claim` has its listener, given those of the Gateway. A ListenerSet that is being
    /// written counts from the pass that its watch brings about.
    pub(super) fn is_stored(&self, claim: &Accepted, listeners: &[Listener]) -> bool {
        claim.is_among(listeners, &self.sets, &self.id)
    }

    /// The Certificates whose grants are among the writes.
    pub(super) fn grantees(&self) -> BTreeSet<&ObjectName> {
        let grants = self.write.iter().filter(|it| it.kind == Kind::GRANT);
        grants.filter_map(Edit::certificate).collect()
    }

    /// Why the Gateway does not match its plan, now that it is `stored`.
    pub fn unmet(&self, stored: Option<&Gateway>) -> Option<NotConvergedReason> {
        let differs = |planned: &[Listener]| stored.map(Gateway::listeners) != Some(planned);
        let ignored =
            self.nudge.as_deref().is_some_and(differs).then_some(NotConvergedReason::NudgeIgnored);
        self.obstacle.clone().or(ignored)
    }
}
