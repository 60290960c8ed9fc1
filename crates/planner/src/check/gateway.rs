//! The admission of a Gateway: its plan, the routes that it detaches, and the checks of its profile.

use super::{
    enforcement::enforce,
    planned::Planned,
    protection::Comparison,
    vendor::{cfgate, f5},
};
use crate::{
    config::{AllowedRoutes, CheckMode, DetachRoutes, Options, Settings, Vendor},
    diagnostic::{CheckFailure, Finding, Reason},
    k8s::{Cluster, Gateway},
    plan::{Plan, Release, RemovalMark, plan_listeners},
};

/// One write of a Gateway.
#[derive(Clone, Copy)]
pub struct GatewayWrite<'a> {
    /// The Gateway as it is written.
    pub gateway: &'a Gateway,
    /// The stored Gateway, or `None` for a new one.
    pub old: Option<&'a Gateway>,
    /// The grace periods that the write ends.
    pub release: &'a Release,
    /// The policy's settings.
    pub settings: &'a Settings,
}

impl GatewayWrite<'_> {
    /// Decides what the write stores, and what its writer is told.
    ///
    /// # Errors
    /// The finding that rejects the write: an option annotation has a bad value, the manual listeners
    /// leave no room for hostnames that are being served, it detaches a route or a guard under `protectRoutes`, or
    /// a check fails under `checks: deny`.
    pub fn plan(self, cluster: &dyn Cluster) -> Result<Plan, Finding> {
        let Self { gateway, old, release, settings } = self;
        let before = old.unwrap_or(gateway);
        // Removing a finalizer is a write, and must always go through.
        if gateway.terminating || before.terminating {
            return Ok(Plan::default());
        }
        let (plan, options) = plan_listeners(gateway, before, release, settings, cluster)?;
        let planned = Planned { gateway, plan, options, cluster };
        let after = &planned;
        let unedited = (!gateway.is_configured_like(before))
            .then(|| Planned::unedited(before, release, settings, cluster))
            .flatten();
        let confirmed = &if settings.confirms_all {
            DetachRoutes::All
        } else {
            DetachRoutes::confirmed_by(&gateway.annotations, &before.annotations)
        };
        let compare =
            |before| Comparison { before, after, confirmed, changes_labels: false }.check();
        let mut detached = unedited.as_ref().map(compare).transpose()?.unwrap_or_default();

        let removal_mark = RemovalMark::of_gateway(gateway, old, after.on_gateway());
        let Planned { mut plan, options, .. } = planned;
        plan.removal_mark = removal_mark;
        plan.findings
            .extend(DetachRoutes::read(&gateway.annotations).err().map(Finding::BadConfirmation));
        detached.retain(|finding| {
            finding.reason_code() != Reason::LookupFailed || !plan.findings.contains(finding)
        });
        plan.findings.extend(detached);
        if settings.checks != CheckMode::Off {
            let had = || old.map(|old| check(old, None, &options, cluster));
            plan.findings.extend(enforce(
                settings.checks,
                check(gateway, old, &options, cluster),
                had,
            )?);
        }

        let is_stranger = |namespace: &str| options.is_stranger(gateway, namespace);
        plan.findings.sort_by_cached_key(|finding| finding.urgency(is_stranger));
        Ok(plan)
    }
}

/// It looks only at what the writer wrote, since no Certificate may get a Gateway rejected.
fn check(
    gateway: &Gateway,
    old: Option<&Gateway>,
    options: &Options,
    cluster: &dyn Cluster,
) -> Vec<Finding> {
    let mut failures = match options.profile.vendor {
        Some(Vendor::F5) => f5::check_gateway(gateway, old, cluster),
        Some(Vendor::Cfgate) => Vec::from_iter(cfgate::check_gateway(gateway, cluster)),
        None => Vec::new(),
    };
    let is_list = matches!(options.allowed_routes, Some(AllowedRoutes::Namespaces(_)));
    if is_list && !options.profile.has_selectors {
        failures.push(CheckFailure::SelectorsUnsupported.into());
    }
    failures
}
