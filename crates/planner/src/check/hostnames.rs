//! Whether a tenant's route or ListenerSet may use its hostnames on one Gateway. Gateway API lets
//! every namespace that a listener admits route any of them.

use crate::{
    config::{Consent, Options},
    diagnostic::{CheckFailure, Finding, RefusedHostname},
    k8s::{Hostname, Kind, Namespaces, ObjectName},
    plan::{Applicant, Forecast, HostnameUse, Routes, Traffic},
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
    pub fn check(&self, forecast: &Forecast, labels: &Namespaces) -> Result<Vec<Finding>, Finding> {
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

        forecast.check_lookups()?;
        let routes = forecast.inputs.routes().into_iter().flat_map(|(routes, _)| routes);
        forecast.check_lookups()?;
        let (table, routes) = (forecast.table_with_stored(), Routes::new(gateway, routes, labels));
        let (applicant, namespace) = (
            if self.kind == Kind::LISTENER_SET { Applicant::ListenerSet } else { Applicant::Route },
            self.namespace(),
        );
        for hostname in others {
            let consent = if options.enforce_hostnames {
                options.consent(forecast.inputs.gateway, namespace, &hostname)
            } else {
                Consent::Granted
            };
            let request = HostnameUse {
                applicant,
                namespace,
                hostname: &hostname,
                consent,
                options,
                is_on_port: &|_| true,
            };
            if let Err(denial) = request.entitled(Traffic::new(&table, &routes)) {
                let refusal = request.refusal(denial);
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

    fn namespace(&self) -> &str {
        self.object.namespace()
    }
}
