//! What Prometheus is shown. `docs/reference/operations.md` lists it.

use std::{collections::BTreeMap, fmt, sync::Arc, time::Duration};

use gateway_cert_planner::{
    Kind, NotConvergedReason, ObjectName, Slots,
    reconcile::{GracePeriods, Lifetime},
};
use parking_lot::Mutex;
use prometheus_client::{
    collector::Collector,
    encoding::{DescriptorEncoder, EncodeLabelValue, text},
    metrics::{
        MetricType,
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

pub struct Metrics {
    registry: Registry,
    leader: Gauge,
    passes: Counter,
    nudges: Family<[(&'static str, Nudge); 1], Counter>,
    errors: Family<[(&'static str, Operation); 1], Counter>,
    convergence: Histogram,
    gateways: Arc<GatewayStates>,
}

type Counts = BTreeMap<&'static str, usize>;

/// What a nudge did to the listeners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EncodeLabelValue)]
pub enum Nudge {
    Changed,
    Unchanged,
    Failed,
}

/// What can go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EncodeLabelValue)]
pub enum Operation {
    Watch,
    Lease,
    Plan,
    Grant,
    ListenerSet,
    Route,
    Certificate,
    DnsEndpoint,
    Condition,
    Nudge,
    Event,
}

/// Read at each scrape, so that a Gateway's series end with it. `None` while standing by, when a
/// worker that is being stopped may still report.
#[derive(Debug, Default)]
struct GatewayStates(Mutex<Option<BTreeMap<ObjectName, GatewayState>>>);

#[derive(Debug)]
struct GatewayState {
    claims: Counts,
    services: Counts,
    in_grace_period: Counts,
    slots: Option<Slots>,
    cause: Option<&'static str>,
}

impl Metrics {
    pub fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("gateway_cert"),
            leader: Gauge::default(),
            passes: Counter::default(),
            nudges: Family::default(),
            errors: Family::default(),
            convergence: Histogram::new(exponential_buckets(0.125, 2.0, 12)),
            gateways: Arc::default(),
        };
        let Self { registry, leader, passes, nudges, errors, convergence, gateways } = &mut metrics;
        registry.register("leader", "Whether this replica holds the Lease", leader.clone());
        registry.register("passes", "Times that a Gateway was planned", passes.clone());
        registry.register("nudges", "Empty patches sent to Gateways", nudges.clone());
        registry.register("errors", "Failed attempts", errors.clone());
        registry.register(
            "converge_seconds",
            "From a change to its listeners",
            convergence.clone(),
        );
        registry.register_collector(Box::new(gateways.clone()));

        // `increase()` misses the first count of a series that did not start at zero.
        for outcome in [Nudge::Changed, Nudge::Unchanged, Nudge::Failed] {
            nudges.get_or_create(&[("outcome", outcome)]).get();
        }
        for operation in Operation::ALL {
            errors.get_or_create(&[("operation", operation)]).get();
        }
        metrics
    }

    pub fn lead(&self) {
        self.leader.set(1);
        *self.gateways.0.lock() = Some(BTreeMap::new());
    }

    pub fn stand_by(&self) {
        self.leader.set(0);
        *self.gateways.0.lock() = None;
    }

    pub fn planned(&self) {
        self.passes.inc();
    }

    pub fn nudged(&self, outcome: Nudge) {
        self.nudges.get_or_create(&[("outcome", outcome)]).inc();
    }

    pub fn error(&self, operation: Operation) {
        self.errors.get_or_create(&[("operation", operation)]).inc();
    }

    pub fn converged(&self, after: Duration) {
        self.convergence.observe(after.as_secs_f64());
    }

    pub fn report(
        &self,
        gateway: &ObjectName,
        [claims, services]: [Counts; 2],
        slots: Option<Slots>,
        grace: &GracePeriods,
        cause: Option<&NotConvergedReason>,
    ) {
        let cause = cause.map(NotConvergedReason::cause);
        if let Some(gateways) = &mut *self.gateways.0.lock() {
            let in_grace_period = grace.counts();
            let state = GatewayState { claims, services, in_grace_period, slots, cause };
            gateways.insert(gateway.clone(), state);
        }
    }

    pub fn forget(&self, gateway: &ObjectName) {
        if let Some(gateways) = &mut *self.gateways.0.lock() {
            gateways.remove(gateway);
        }
    }

    /// `lifetimes` are read at each scrape, since a renewal brings about no pass.
    pub fn encode(
        &self,
        lifetimes: &[(ObjectName, ObjectName, Lifetime)],
    ) -> Result<String, fmt::Error> {
        let [expiry, renewal] = [(); 2].map(|()| Family::<[(&str, String); 2], Gauge>::default());
        for (gateway, certificate, lifetime) in lifetimes.iter().filter(|_| self.leader.get() == 1)
        {
            let labels = [("gateway", gateway), ("certificate", certificate)]
                .map(|(key, id)| (key, id.as_str().to_owned()));
            expiry.get_or_create(&labels).set(lifetime.end.as_second());
            if let Some(due) = lifetime.renewal {
                renewal.get_or_create(&labels).set(due.as_second());
            }
        }
        let mut certificates = Registry::with_prefix("gateway_cert_certificate");
        certificates.register(
            "expiration_timestamp_seconds",
            "When a certificate on a Gateway expires",
            expiry,
        );
        certificates.register(
            "renewal_timestamp_seconds",
            "When cert-manager means to renew it",
            renewal,
        );

        let mut page = String::new();
        text::encode_registry(&mut page, &self.registry)?;
        text::encode(&mut page, &certificates)?;
        Ok(page)
    }
}

impl Operation {
    const ALL: [Self; 11] = [
        Self::Watch,
        Self::Lease,
        Self::Plan,
        Self::Grant,
        Self::ListenerSet,
        Self::Route,
        Self::Certificate,
        Self::DnsEndpoint,
        Self::Condition,
        Self::Nudge,
        Self::Event,
    ];

    /// An edit of that kind.
    pub fn on(kind: Kind) -> Self {
        match kind {
            Kind::GRANT => Self::Grant,
            Kind::LISTENER_SET => Self::ListenerSet,
            Kind::CERTIFICATE => Self::Certificate,
            Kind::DNS_ENDPOINT => Self::DnsEndpoint,
            _ => Self::Route,
        }
    }
}

/// A gauge for each Gateway, with at most one more label.
struct PerGateway {
    name: &'static str,
    help: &'static str,
    label: Option<&'static str>,
    values: fn(&GatewayState) -> Vec<(&'static str, usize)>,
}

const PER_GATEWAY: [PerGateway; 6] = [
    PerGateway {
        name: "claims",
        help: "Claims on a Gateway.",
        label: Some("reason"),
        values: |state| state.claims.clone().into_iter().collect(),
    },
    PerGateway {
        name: "services",
        help: "Services that ask for a route on a Gateway.",
        label: Some("state"),
        values: |state| state.services.clone().into_iter().collect(),
    },
    PerGateway {
        name: "in_grace_period",
        help: "Listeners, Secrets and objects that stay only for their grace period.",
        label: Some("kind"),
        values: |state| state.in_grace_period.clone().into_iter().collect(),
    },
    PerGateway {
        name: "listeners",
        help: "Listeners of a Gateway.",
        label: Some("type"),
        values: |state| {
            let by_type = |slots: &Slots| [("Manual", slots.manual), ("Managed", slots.managed)];
            state.slots.iter().flat_map(by_type).collect()
        },
    },
    PerGateway {
        name: "free_slots",
        help: "Listeners that a Gateway still has room for.",
        label: None,
        values: |state| state.slots.iter().map(|slots| ("", slots.free)).collect(),
    },
    PerGateway {
        name: "not_converged",
        help: "A Gateway has differed from its plan for too long.",
        label: Some("cause"),
        values: |state| state.cause.iter().map(|&cause| (cause, 1)).collect(),
    },
];

impl Collector for GatewayStates {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let gateways = self.0.lock();
        for PerGateway { name, help, label, values } in PER_GATEWAY {
            let mut series = BTreeMap::<_, usize>::new();
            for (id, state) in gateways.iter().flatten() {
                // The name of a Gateway that does not exist is any text that a tenant likes.
                let gateway = if state.slots.is_some() { id.as_str() } else { "" };
                for (value, count) in values(state) {
                    *series.entry((gateway, value)).or_default() += count;
                }
            }
            let mut gauge = encoder.encode_descriptor(name, help, None, MetricType::Gauge)?;
            for ((gateway, value), count) in series {
                let mut labels = vec![("gateway", gateway)];
                labels.extend(label.map(|label| (label, value)));
                gauge.encode_family(&labels)?.encode_gauge(&count)?;
            }
        }
        Ok(())
    }
}
