//! Which Certificates of Ingresses a route may be served with.
//!
//! Such a Certificate is taken over whole, so each of its names becomes a claim. Nobody has checked
//! those, since it named no Gateway. If any is refused, the route gets a Certificate of its own.

use std::collections::BTreeMap;

use crate::{
    diagnostic::{Finding, Refusal, RequestEvent},
    k8s::{Certificate, Hostname, ObjectName},
};

/// The Certificates of Ingresses that may not be taken over, each with the refusal of one of its names.
#[derive(Default)]
pub(crate) struct Takeovers(BTreeMap<ObjectName, Option<(Hostname, Box<Refusal>)>>);

impl Takeovers {
    /// Any but those with these names.
    pub fn except(unfit: impl Iterator<Item = ObjectName>) -> Self {
        Self(unfit.map(|id| (id, None)).collect())
    }

    /// The one of `beside` to take over for `hostname`. The error is why one that covers it is passed over.
    pub(super) fn pick<'a>(
        &self,
        hostname: &Hostname,
        beside: &'a [Certificate],
    ) -> Option<Result<&'a Certificate, RequestEvent>> {
        let covering = beside.iter().filter(|it| it.is_from_ingress && it.covers(hostname));
        let best = covering
            .min_by_key(|it| (self.0.contains_key(&it.id), !it.hostnames().contains(hostname)))?;
        Some(self.0.get(&best.id).map_or(Ok(best), |cause| {
            Err(RequestEvent::NotTakenOver {
                hostname: hostname.clone(),
                certificate: best.id.clone(),
                cause: cause.clone(),
            })
        }))
    }

    /// Rules out each of the `tried` that `findings` have a refusal for. Tells whether there was any.
    pub(super) fn rule_out(&mut self, tried: &[ObjectName], findings: &[Finding]) -> bool {
        let count = self.0.len();
        for finding in findings.iter().filter(|finding| finding.is_refusal()) {
            let Some(id) = finding.certificate().filter(|id| tried.contains(id)) else { continue };
            match finding.obstacle() {
                // A route follows its hostname once the Certificate names the Gateway.
                Some((.., Refusal::AwaitsRoute(_))) => {}
                refused => {
                    let cause = refused
                        .map(|(_, hostname, refusal)| (hostname.clone(), refusal.clone().into()));
                    self.0.entry(id.clone()).or_insert(cause);
                }
            }
        }
        self.0.len() > count
    }
}
