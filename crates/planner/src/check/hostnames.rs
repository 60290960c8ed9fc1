//! Whether a tenant's route or ListenerSet may use its hostnames on one Gateway. Gateway API lets
//! every namespace that a listener admits route any of them.

use crate::{
    config::{Consent, Options},
    diagnostic::{CheckFailure, Finding, HostnameRefusal, RefusedHostname},
    k8s::{Cluster, Hostname, Kind, Namespaces, ObjectName},
    plan::{Forecast, HostnameUse, Ownership, list_routes},
};

/// The hostnames of one route or ListenerSet.
pub(super) struct Hostnames<'a> {
    pub kind: Kind,
    pub object: ObjectName,
    /// As they are written. `None` for a route or a listener that has none.
    pub written: Vec<Option<&'a str>>,
}

impl Hostnames<'_> {
    /// `labels` are those that the listeners' `allowedRoutes` select by.
    ///
    /// # Errors
    /// The finding for a list that failed.
    pub fn check(
        &self,
        forecast: &Forecast,
        labels: &Namespaces,
        cluster: &dyn Cluster,
    ) -> Result<Vec<Finding>, Finding> {
        let (gateway, options) = (&forecast.inputs.gateway.id, &forecast.inputs.options);
        let is_own = |hostname: &Hostname| {
            let mut claims = forecast.accepted.iter();
            claims.any(|it| {
                it.hostname == *hostname && it.certificate.namespace() == self.namespace()
            })
        };
        let parsed = self.written.iter().map(|&text| text?.parse::<Hostname>().ok());
        let mut findings = Vec::new();
        if options.enforce_hostnames && parsed.clone().any(|it| it.is_none()) {
            findings.push(CheckFailure::NoHostname(gateway.clone()).into());
        }
        let mut others = parsed.flatten().filter(|it| !is_own(it)).peekable();
        if others.peek().is_none() {
            return Ok(findings);
        }

        let mut lookups = forecast.lookups.clone();
        let (routes, _) = list_routes([].into_iter(), cluster, &mut lookups)?;
        if let Some(failed) = lookups.into_iter().next() {
            return Err(failed);
        }
        let table = forecast.table_with_stored().with_routes(&routes, labels);
        for hostname in others {
            if let Err(refusal) = self.check_one(&hostname, forecast, &table) {
                let (object, gateway) = (self.object.clone(), gateway.clone());
                let is_enforced = options.enforce_hostnames;
                let refused = RefusedHostname { object, gateway, hostname, refusal, is_enforced };
                findings.push(CheckFailure::HostnameRefused(refused.into()).into());
            }
        }
        Ok(findings)
    }

    /// What a `failed` list means: a skipped check or, where hostnames are enforced, a failure for
    /// each of them. So an update still goes through unless it adds one.
    pub fn unchecked(&self, failed: &Finding, is_enforced: bool) -> Vec<Finding> {
        let Some((kind, error)) = failed.failed_lookup() else { return Vec::new() };
        if !is_enforced {
            return vec![Finding::Unchecked { kind, error: error.clone() }];
        }
        let failure = |text: Option<&str>| {
            let hostname = text.unwrap_or("any hostname").into();
            CheckFailure::HostnameUnchecked { hostname, kind, error: error.clone() }.into()
        };
        self.written.iter().copied().map(failure).collect()
    }

    /// Whether there is anything to check on a Gateway in the namespace `home`.
    pub fn matter(&self, home: &str, options: &Options) -> bool {
        let has_tenants = options.allowed_namespaces.is_some();
        self.namespace() != home && (options.enforce_hostnames || has_tenants)
    }

    fn check_one(
        &self,
        hostname: &Hostname,
        forecast: &Forecast,
        table: &Ownership,
    ) -> Result<(), HostnameRefusal> {
        let (gateway, options) = (forecast.inputs.gateway, &forecast.inputs.options);
        let namespace = self.namespace();
        let consent = options.consent(gateway, namespace, hostname);
        let is_first_come = options.enforce_hostnames && consent == Consent::FirstCome;
        let is_route = self.kind != Kind::LISTENER_SET;
        // More consent would not get it a hostname that is taken, so that goes first.
        HostnameUse { namespace, hostname, is_route, is_first_come }
            .check(table, gateway.namespace())?;
        if options.enforce_hostnames {
            HostnameRefusal::unless_given(consent, options)
        } else {
            Ok(())
        }
    }

    fn namespace(&self) -> &str {
        self.object.namespace()
    }
}
