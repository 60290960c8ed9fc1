//! Whether a hostname has a certificate already, so that the companion need write none.
//!
//! The companion's own Certificates cover no other hostname, since each goes with its last route.

use super::requester::Requester;
use crate::{
    diagnostic::RequestEvent,
    k8s::{Certificate, Hostname, Namespaces, ObjectName},
    plan::{
        forecast::Forecast,
        ownership::{Ownership, ServingListener},
        traffic::{Routes, Traffic},
    },
};

pub(super) struct Coverage<'a> {
    forecast: &'a Forecast<'a>,
    table: Ownership<'a>,
    routes: Routes<'a>,
    labels: &'a Namespaces,
}

impl<'a> Coverage<'a> {
    pub fn new(forecast: &'a Forecast<'a>, labels: &'a Namespaces) -> Self {
        let routes = Routes::new(&forecast.inputs.gateway.id, [], labels);
        Self { forecast, table: forecast.table(), routes, labels }
    }

    /// `beside` are the Certificates of the requester's namespace.
    pub fn of(
        &self,
        requester: &Requester,
        hostname: &Hostname,
        beside: &[Certificate],
    ) -> Option<RequestEvent> {
        let gateway = &self.forecast.inputs.gateway.id;
        let mut receivers =
            Traffic::new(&self.table, &self.routes).receivers(Some(hostname)).into_iter();
        let covering = receivers.find(|it| self.takes(it, requester) && self.covers(it, hostname));
        if let Some(listener) = covering {
            let (hostname, listener) = (hostname.clone(), listener.section(gateway).id().into());
            return Some(RequestEvent::CoveredByListener { hostname, listener });
        }
        let covers = |it: &&Certificate| {
            it.written_for.is_none() && !it.is_from_ingress && it.covers(hostname)
        };
        let is_elsewhere = |it: &&Certificate| !it.gateways().contains(gateway);
        let covering = beside.iter().filter(covers).min_by_key(is_elsewhere)?;
        let (hostname, certificate) = (hostname.clone(), covering.id.clone());
        Some(if is_elsewhere(&covering) {
            RequestEvent::CoveredElsewhere { hostname, certificate }
        } else {
            RequestEvent::CoveredByCertificate { hostname, certificate }
        })
    }

    fn takes(&self, listener: &ServingListener, requester: &Requester) -> bool {
        let gateway = &self.forecast.inputs.gateway.id;
        match requester.route {
            Some(route) => {
                let mut following = self.forecast.inputs.following().into_iter();
                route.attaches(listener.section(gateway), self.labels).is_ok()
                    || following.any(|it| it.follows(route, listener, self.labels))
            }
            None => {
                listener.binding().port == self.forecast.inputs.options.port
                    && self.routes.is_open_to(listener, requester.namespace())
                    && self.routes.admits(listener, gateway.namespace())
            }
        }
    }

    /// A manual listener is taken to have a certificate for its own hostname. Nothing is known of
    /// one with none, and a managed listener that no claim backs is about to go.
    fn covers(&self, listener: &ServingListener, hostname: &Hostname) -> bool {
        let own = listener.hostname().and_then(|it| it.parse().ok());
        let is_manual = listener.place.is_manual() && listener.binding().protocol == "HTTPS";
        (is_manual && own.is_some_and(|own| hostname.is_covered_by(&own)))
            || self.forecast.accepted.iter().any(|claim| {
                hostname.is_covered_by(&claim.hostname)
                    && claim.serving_listener().is_same_listener(listener)
                    && !self.is_ours(&claim.certificate)
            })
    }

    fn is_ours(&self, certificate: &ObjectName) -> bool {
        Certificate::find(&self.forecast.inputs.certificates, certificate)
            .is_some_and(|it| it.written_for.is_some())
    }
}
