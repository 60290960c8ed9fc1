//! The links on the Gateway's side: the grant, the listener, and its status.

use serde::Deserialize;
use serde_json::json;

use super::{
    context::Admission,
    kubectl::{CERTIFICATE, GATEWAY, Kubectl, LISTENER_SET},
    link::{Link, Step},
    path::Path,
};
use crate::{
    inspect::preview::Preview,
    k8s::{Condition, GatewayStatus, Metadata, ObjectName, PORT, Section, first_fault},
    plan::Place,
    reconcile::grant_manifest,
};

impl Path<'_> {
    pub fn grant(self) -> Option<Link> {
        let gateway = self.preview.gateway.as_ref()?;
        let secret =
            self.claim.map(|claim| claim.secret.clone()).or_else(|| self.section.secret())?;
        let name = secret.as_str();
        Some(match &self.context.grants {
            _ if !self.section.is_on_gateway() => {
                Step::Grant.ok(format!("Secret {name} is in the ListenerSet's namespace."))
            }
            _ if secret.namespace() == gateway.namespace() => {
                Step::Grant.ok(format!("Secret {name} is in the Gateway's namespace."))
            }
            Err(error) => Step::Grant.unlisted("ReferenceGrants", error),
            Ok(grants) if grants.iter().any(|grant| grant.covers(&gateway.id, &secret)) => {
                Step::Grant.ok(format!("A ReferenceGrant opens Secret {name} to the Gateway."))
            }
            // A stored listener may name any Secret of the namespace, and nobody should open that unseen.
            Ok(_) if self.requested_secret().is_some_and(|own| *own != secret) => Step::Grant
                .broken(
                    format!(
                        "No ReferenceGrant opens Secret {name}, which is not the Certificate's own."
                    ),
                    Kubectl::on("describe", CERTIFICATE, &self.claim?.certificate),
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
        let owner = if self.section.is_on_gateway() {
            "The Gateway".into()
        } else {
            format!("ListenerSet {}", parent.as_str())
        };
        let lacks = |cause| format!("{owner} does not have {name} as planned{cause}.");
        Some(match self.context.admission {
            _ if self.is_stored() => {
                let is_managed = self.claim.is_some_and(|claim| claim.place != Place::Manual);
                let manual = if is_managed { "" } else { "the manual listener " };
                Step::Listener.ok(format!("{owner} has {manual}{name}, on port {port}."))
            }
            Admission::Ahead => {
                Step::Listener.unknown(format!("{owner} gets {name} once this is applied."))
            }
            Admission::Protects if let Some(link) = self.awaited_routes() => link,
            Admission::Protects if !self.section.is_on_gateway() => Step::Listener.broken(
                lacks(
                    ". The companion writes it, if it runs, and tells the Certificate of a failure",
                ),
                Kubectl::on("describe", CERTIFICATE, &self.claim?.certificate),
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
        let (resource, stored) = if self.section.is_on_gateway() {
            (GATEWAY, self.preview.write?.stored)
        } else {
            (LISTENER_SET, self.context.sets.get(self.section.parent))
        };
        let stored = stored.filter(|_| self.is_stored());
        let status =
            stored.and_then(|stored| GatewayStatus::deserialize(stored.get("status")?).ok());
        let Some(status) = status else {
            return Some(Step::Status.unknown("There is none until a cluster has the listener."));
        };
        let generation = Metadata::of(stored?).generation;
        let is_current = |condition: &&Condition| {
            condition.observed_generation.is_none() || condition.observed_generation >= generation
        };
        let ours = status.of_listener(self.section.listener.name()).unwrap_or_default();
        let ours: Vec<_> = ours.iter().filter(is_current).collect();
        let of_whole: Vec<_> = status.conditions.iter().filter(is_current).collect();

        let id = &self.preview.id;
        let describe = Kubectl::on("describe", resource, self.section.parent);
        Some(match (first_fault(&ours), first_fault(&of_whole)) {
            (Some(fault), _) if self.claim.is_some() && fault.reason.as_deref() == Some("PortUnavailable") => {
                let sentence = format!("It is {fault}. Give the port that the data plane listens on.");
                Step::Status.broken(sentence, Kubectl::annotate(GATEWAY, id, PORT, "PORT"))
            }
            (Some(fault), _) => Step::Status.broken(format!("It is {fault}."), describe),
            // Until a controller takes a Gateway, its conditions are the CRD's own `Unknown` ones.
            (None, Some(fault)) if fault.status != "Unknown" || !ours.is_empty() => {
                Step::Status.broken(format!("The whole {} is {fault}.", self.section.kind.name), describe)
            }
            _ if ours.is_empty() && !self.section.is_on_gateway() => Step::Status.broken(
                "No controller has reported on this version of it. Check that yours supports ListenerSets.",
                describe,
            ),
            _ if ours.is_empty() => Step::Status.broken(
                "No controller has reported on this version of it. Check that its class has one running.",
                Kubectl::cluster_wide("describe", "gatewayclass", &self.preview.gateway.as_ref()?.class),
            ),
            _ => Step::Status.ok("The Gateway's controller reports no fault."),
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
