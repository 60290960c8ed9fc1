//! The links on the Gateway's side: the grant, the listener, and its status.

use serde_json::json;

use super::{
    context::Admission,
    kubectl::{GATEWAY, Kubectl, LISTENER_SET},
    link::{Link, Step},
    path::Path,
};
use crate::{
    diagnostic::DataPlaneFault,
    inspect::preview::Preview,
    k8s::{ObjectName, PORT, Section},
    plan::Place,
    reconcile::grant_manifest,
};

impl Path<'_> {
    pub fn grant(self) -> Option<Link> {
        let gateway = self.preview.gateway.as_ref()?;
        let secret =
            self.claim.map(|claim| claim.secret.clone()).or_else(|| self.section.secret())?;
        let name = secret.as_str();
        Some(match self.context.observed.is_granted(&gateway.id, &secret) {
            _ if !self.section.is_on_gateway() => {
                Step::Grant.ok(format!("Secret {name} is in the ListenerSet's namespace."))
            }
            _ if secret.namespace() == gateway.namespace() => {
                Step::Grant.ok(format!("Secret {name} is in the Gateway's namespace."))
            }
            Err(error) => Step::Grant.unlisted("ReferenceGrants", error),
            Ok(true) => {
                Step::Grant.ok(format!("A ReferenceGrant opens Secret {name} to the Gateway."))
            }
            // A stored listener may name any Secret of the namespace, and nobody should open that unseen.
            Ok(_) if self.requested_secret().is_some_and(|own| *own != secret) => Step::Grant
                .broken(
                    format!(
                        "No ReferenceGrant opens Secret {name}, which is not the Certificate's own."
                    ),
                    Kubectl::on_claimant("describe", &self.claim?.certificate),
                ),
            Ok(_) => {
                let has_consent = self
                    .claim
                    .is_some_and(|claim| claim.needs_grant(&gateway.id) && !claim.adopted);
                let hint = if has_consent { " The companion writes one, if it runs." } else { "" };
                let named_after = self.claim.map_or(&gateway.id, |claim| &claim.certificate);
                Step::Grant.broken(
                    format!("No ReferenceGrant opens Secret {name} to the Gateway.{hint}"),
                    Kubectl::create(grant_manifest(&gateway.id, named_after, &secret)),
                )
            }
        })
    }

    pub fn listener(self) -> Option<Link> {
        let Section { listener, parent, .. } = self.section;
        let (name, port) = (listener.name(), listener.binding().port);
        let object = if self.section.is_on_gateway() {
            "The Gateway".into()
        } else {
            format!("ListenerSet {}", parent.as_str())
        };
        let lacks = |cause| format!("{object} does not have {name} as planned{cause}.");
        Some(match self.context.admission {
            _ if self.is_stored() => {
                let is_managed = self.claim.is_some_and(|claim| claim.place != Place::Manual);
                let manual = if is_managed { "" } else { "the manual listener " };
                Step::Listener.ok(format!("{object} has {manual}{name}, on port {port}."))
            }
            Admission::Ahead => {
                Step::Listener.unknown(format!("{object} gets {name} once this is applied."))
            }
            Admission::Protects if let Some(link) = self.awaited_routes() => link,
            Admission::Protects if !self.section.is_on_gateway() => Step::Listener.broken(
                lacks(
                    ". The companion writes it, if it runs, and tells the Certificate of a failure",
                ),
                Kubectl::on_claimant("describe", &self.claim?.certificate),
            ),
            Admission::Protects => Step::Listener.broken(
                lacks(". Any write brings it, and the companion would make one"),
                Kubectl::on("patch", GATEWAY, &self.preview.id).patch("merge", &json!({})),
            ),
            Admission::Monitors(Some(policy)) => Step::Listener.broken(
                lacks(", since the policy is in monitor mode"),
                Kubectl::cluster_wide("patch", "clusteradmissionpolicy", policy)
                    .patch("merge", &json!({ "spec": { "mode": "protect" } })),
            ),
            Admission::Monitors(None) => Step::Listener.broken(
                lacks(", since the policy is in monitor mode. Upgrade the chart with mode=protect"),
                None,
            ),
            Admission::Absent => {
                Step::Listener.broken(lacks(", and the policy was not found. Install it"), None)
            }
        })
    }

    pub fn status(self) -> Option<Link> {
        let (id, observed) = (&self.preview.id, &self.context.observed);
        let resource = if self.section.is_on_gateway() { GATEWAY } else { LISTENER_SET };
        let describe = Kubectl::on("describe", resource, self.section.parent);
        let fault = observed.fault(id, self.section);
        Some(match fault {
            _ if !self.is_stored() || (fault.is_none() && !observed.has_status(self.section)) => {
                Step::Status.unknown("There is none until a cluster has the listener.")
            }
            Some(DataPlaneFault::Reported { condition, is_whole: true }) => Step::Status
                .broken(format!("The whole {} is {condition}.", self.section.kind.name), describe),
            Some(DataPlaneFault::Reported { condition, .. })
                if self.claim.is_some() && condition.contains("(PortUnavailable)") =>
            {
                let sentence =
                    format!("It is {condition}. Give the port that the data plane listens on.");
                Step::Status.broken(sentence, Kubectl::annotate(GATEWAY, id, PORT, "PORT"))
            }
            Some(DataPlaneFault::Reported { condition, .. }) => {
                Step::Status.broken(format!("It is {condition}."), describe)
            }
            Some(DataPlaneFault::Unreported) if !self.section.is_on_gateway() => Step::Status
                .broken(
                    "No controller has reported on it. Check that yours supports ListenerSets.",
                    describe,
                ),
            Some(DataPlaneFault::Unreported) => Step::Status.broken(
                "No controller has reported on it. Check that its class has one running.",
                Kubectl::cluster_wide(
                    "describe",
                    "gatewayclass",
                    &self.preview.gateway.as_ref()?.class,
                ),
            ),
            Some(DataPlaneFault::NoAddress) => Step::Status.broken(
                "The Gateway has no address. Check that its controller runs, and its conditions.",
                Kubectl::on("describe", GATEWAY, id),
            ),
            None => Step::Status.ok("The Gateway's controller reports no fault."),
        })
    }

    fn awaited_routes(self) -> Option<Link> {
        let claimed = &self.claim?.hostname;
        let mut routes = self.context.routes.iter().flatten().filter(|it| it.lists(claimed));
        routes.find_map(|route| self.awaited_route(Step::Listener, route))
    }

    fn requested_secret(&self) -> Option<&ObjectName> {
        self.context.find(&self.claim?.certificate)?.secret()
    }

    fn is_stored(self) -> bool {
        let Preview { id, before, sets_before, .. } = self.preview;
        match self.claim {
            Some(claim) => claim.is_among(before, sets_before, id),
            None => !self.section.is_on_gateway() || before.contains(self.section.listener),
        }
    }
}
